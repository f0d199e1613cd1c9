import { LOCK_FILE } from "../../../schema/names.ts";
import { actions, DEPLOY_WORKFLOW, environmentOf, SETUP_STEPS, type WorkflowSettings } from "./steps.ts";

/** The schedule is in a workflow of its own, since GitHub switches off a scheduled one in an idle public repository. */
export function updateWorkflow(settings: WorkflowSettings): string {
  return `name: Update skills

on:
  schedule:
    - cron: "23 5 * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: skills-update

${environmentOf(settings)}

jobs:
  # Proposes the newest releases of the skills that "skillquay install --dir" copied into this repository.
  # Needs: Settings > Actions > General > Allow GitHub Actions to create and approve pull requests.
  vendored:
    runs-on: ubuntu-latest
    permissions:
      contents: write # to push the branch
      pull-requests: write # to open its pull request
    steps:
${SETUP_STEPS}
      # A pull request that a workflow opens starts no check by itself, so the gate runs here.
      - id: update
        name: Update the copies, and review the change
        run: |
          status=0
          if ! grep -qs '"dirs"' ${LOCK_FILE} "$CATALOG/${LOCK_FILE}"; then exit 0; fi
          (cd "$CATALOG" && skillquay update) || status=$?
          git add --all
          if ! git diff --cached --quiet; then
            report="$(mktemp "$RUNNER_TEMP/report.XXXXXX")"
            skillquay lint "$CATALOG" --base HEAD --format markdown > "$report" || status=$?
            if [ -s "$report" ]; then echo "report=$report" >> "$GITHUB_OUTPUT"; fi
          fi
          exit "$status"
      - if: \${{ !cancelled() && steps.update.outputs.report != '' }}
        name: Open or refresh the pull request
        env:
          GH_TOKEN: \${{ github.token }}
          REPORT: \${{ steps.update.outputs.report }}
        run: |
          branch=skillquay/update
          open=
          bot="github-actions[bot]"
          # A branch that is up to date, or that someone has added to, is left as it is.
          if git rev-parse --quiet --verify "origin/$branch" > /dev/null; then
            open="$(gh pr list --head "$branch" --json number,isCrossRepository --jq '.[] | select(.isCrossRepository | not) | .number')"
            if git diff --cached --quiet "origin/$branch" && [ -n "$open" ]; then exit 0; fi
            if [ -n "$open" ] && [ "$(git log -1 --format=%an "origin/$branch")" != "$bot" ]; then exit 0; fi
          fi
          git -c user.name="$bot" -c user.email="41898282+$bot@users.noreply.github.com" \\
            commit --quiet --message "Update vendored skills"
          gh auth setup-git
          git push --force origin "HEAD:refs/heads/$branch"
          if [ -n "$open" ]; then
            gh pr edit "$open" --body-file "$REPORT"
          else
            gh pr create --head "$branch" --base "$GITHUB_REF_NAME" --title "Update vendored skills" --body-file "$REPORT"
          fi

  # An additional source can move, or withdraw a skill, while nothing changes here.
  sources:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: write # to start the deployment
    steps:
      - uses: ${actions.checkout}
        with:
          persist-credentials: false
      - name: Deploy again if the config has sources
        env:
          GH_TOKEN: \${{ github.token }}
        run: |
          if [ -f .github/workflows/${DEPLOY_WORKFLOW} ] && grep -qsE '^\\W*sources\\W*:' "$CATALOG"/skillquay.y*ml; then
            gh workflow run ${DEPLOY_WORKFLOW} --ref "$GITHUB_REF_NAME"
          fi
`;
}
