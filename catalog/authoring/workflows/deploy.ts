import { actions, CACHE_FOLDER, CACHE_INPUTS, environmentOf, SETUP_STEPS, type WorkflowSettings } from "./steps.ts";

export function deployWorkflow(settings: WorkflowSettings): string {
  return `name: Deploy skills

on:
  push:
    branches: [${JSON.stringify(settings.branch)}]
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages
  cancel-in-progress: false

${environmentOf(settings)}

jobs:
  # A Pages site is usually public even when its repository is private.
  not-deployed:
    if: github.event.repository.visibility != 'public' && vars.SKILLQUAY_DEPLOY_PRIVATE != 'true'
    runs-on: ubuntu-latest
    steps:
      - name: Say why
        run: >-
          echo "::notice::This repository is not public, so its skills are not deployed.
          To deploy them anyway, set the repository variable SKILLQUAY_DEPLOY_PRIVATE to true."

  build:
    if: github.event.repository.visibility == 'public' || vars.SKILLQUAY_DEPLOY_PRIVATE == 'true'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read # for the site's URL
    outputs:
      artifact: \${{ steps.upload.outputs.artifact_id }}
    steps:
${SETUP_STEPS}
      - uses: ${actions.restoreCache}
        with:
${CACHE_INPUTS}
          restore-keys: skillquay-
      - id: pages
        uses: ${actions.configurePages}
      - id: site
        name: Check the Pages settings
        env:
          GH_TOKEN: \${{ github.token }}
          URL: \${{ steps.pages.outputs.base_url }}
        run: |
          pages="$(gh api "repos/$GITHUB_REPOSITORY/pages" --jq '[.build_type, .cname == null or .https_certificate.state == "approved"] | @tsv')"
          read -r source has_https <<< "$pages"
          if [ "$source" = legacy ]; then
            echo "::error::Pages builds a site from a branch here. To replace it, set Pages' source to GitHub Actions."
            exit 1
          fi
          # Pages gives an http:// address unless HTTPS is enforced, and Claude Code downloads plugins only over HTTPS.
          if [ "$has_https" = true ]; then URL="https://\${URL#*://}"; fi
          echo "url=$URL" >> "$GITHUB_OUTPUT"
      # With a withheld skill, build writes the rest and exits 1. The run ends red, but the rest is deployed, so that
      # no withdrawal waits on another skill. A build that fails writes no manifest, and nothing is deployed.
      - id: build
        name: Build the catalog
        env:
          URL: \${{ steps.site.outputs.url }}
          SKILLQUAY_CACHE_DIR: ${CACHE_FOLDER}
        run: |
          site="$(mktemp -d "$RUNNER_TEMP/site.XXXXXX")"
          status=0
          skillquay build "$CATALOG" --out "$site" --url "$URL" || status=$?
          if [ -f "$site/manifest.json" ]; then echo "site=$site" >> "$GITHUB_OUTPUT"; fi
          exit "$status"
      - id: upload
        if: \${{ !cancelled() && steps.build.outputs.site != '' }}
        uses: ${actions.uploadPages}
        with:
          name: github-pages-\${{ github.run_attempt }} # a second attempt cannot reuse a name
          path: \${{ steps.build.outputs.site }}
          include-hidden-files: true # for .well-known

${DEPLOY_JOBS}`;
}

const DEPLOY_JOBS = `  deploy:
    needs: build
    if: \${{ !cancelled() && needs.build.outputs.artifact != '' && github.event_name == 'push' && github.run_attempt == '1' }}
    runs-on: ubuntu-latest
    permissions:
      pages: write # to publish
      id-token: write # to prove to Pages which run is publishing
    environment:
      name: github-pages
      url: \${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: ${actions.deployPages}
        with:
          artifact_name: github-pages-1

  # Pages ignores a second deployment of a commit, and accepts nothing but a commit as a deployment's version.
  # So any later deployment gets an empty commit of its own, on the branch skillquay/deployed.
  redeploy:
    needs: build
    if: \${{ !cancelled() && needs.build.outputs.artifact != '' && (github.event_name != 'push' || github.run_attempt != '1') }}
    runs-on: ubuntu-latest
    permissions:
      contents: write # for that commit
      pages: write # to publish
      id-token: write # to prove to Pages which run is publishing
    environment:
      name: github-pages
    steps:
      - name: Deploy under a new commit
        env:
          GH_TOKEN: \${{ github.token }}
          ARTIFACT: \${{ needs.build.outputs.artifact }}
        run: |
          api="repos/$GITHUB_REPOSITORY"
          tree="$(gh api "$api/git/commits/$GITHUB_SHA" --jq .tree.sha)"
          commit="$(gh api "$api/git/commits" --jq .sha -f tree="$tree" -f "parents[]=$GITHUB_SHA" \\
            -f message="Deploy run $GITHUB_RUN_ID, attempt $GITHUB_RUN_ATTEMPT")"
          gh api "$api/git/refs/heads/skillquay/deployed" --silent --method PATCH -f sha="$commit" -F force=true ||
            gh api "$api/git/refs" --silent -f ref=refs/heads/skillquay/deployed -f sha="$commit"
          token="$(curl --fail --silent --show-error --oauth2-bearer "$ACTIONS_ID_TOKEN_REQUEST_TOKEN" "$ACTIONS_ID_TOKEN_REQUEST_URL" |
            node --print 'JSON.parse(fs.readFileSync(0)).value')"
          gh api "$api/pages/deployments" --silent -F artifact_id="$ARTIFACT" -f pages_build_version="$commit" -f oidc_token="$token"
          for _ in {1..120}; do
            status="$(gh api "$api/pages/deployments/$commit" --jq .status || true)"
            case "$status" in
              succeed) exit 0 ;;
              *_failed | *_cancelled | *_lost) break ;;
            esac
            sleep 5
          done
          echo "::error::The deployment did not succeed: $status"
          exit 1
`;
