import { actions, CACHE_FOLDER, CACHE_INPUTS, environmentOf, SETUP_STEPS, type WorkflowSettings } from "./steps.ts";

export function lintWorkflow(settings: WorkflowSettings): string {
  return `name: Lint skills

on:
  pull_request:
  merge_group:
  push: # only fills the cache
    branches: [${JSON.stringify(settings.branch)}]

permissions: {}

${environmentOf(settings)}

jobs:
  lint:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
${SETUP_STEPS}
      # A fork gets no cache: an earlier run of its pull request could have saved made-up results.
      - if: github.event_name != 'pull_request' || github.event.pull_request.head.repo.full_name == github.repository
        uses: ${actions.restoreCache}
        with:
${CACHE_INPUTS}
          restore-keys: skillquay-
      - name: Lint the change
        env:
          BASE: \${{ github.base_ref && format('origin/{0}', github.base_ref) || github.event.merge_group.base_sha || 'HEAD' }}
          SKILLQUAY_CACHE_DIR: ${CACHE_FOLDER}
        run: skillquay lint "$CATALOG" --base "$BASE" --format github
      # Any pull request can read what is saved, so only this run saves: it has fetched no other source.
      - if: github.event_name == 'push'
        uses: ${actions.saveCache}
        with:
${CACHE_INPUTS}
`;
}
