export interface WorkflowSettings {
  /** A URL, or the path of a tarball in the repository. */
  package: string;
  branch: string;
  /** The catalog's folder in the repository. */
  folder: string;
}

/** Pinned by commit, since a tag can be moved. */
export const actions = {
  checkout: "actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1",
  setupNode: "actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0",
  configurePages: "actions/configure-pages@45bfe0192ca1faeb007ade9deae92b16b8254a0d # v6.0.0",
  uploadPages: "actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0",
  deployPages: "actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0",
};

export function lintWorkflow(settings: WorkflowSettings): string {
  return `name: Lint skills

on:
  pull_request:
  merge_group:

permissions: {}

${environmentOf(settings)}

jobs:
  lint:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
${SETUP_STEPS}
      - name: Lint the change
        env:
          BASE: \${{ github.event.merge_group.base_sha || format('origin/{0}', github.base_ref) }}
        run: skillquay lint "$CATALOG" --base "$BASE" --format github
`;
}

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
      - id: pages
        uses: ${actions.configurePages}
      - name: Leave alone a site that Pages builds from a branch
        env:
          GH_TOKEN: \${{ github.token }}
        run: |
          source="$(gh api "repos/$GITHUB_REPOSITORY/pages" --jq .build_type)"
          if [ "$source" = legacy ]; then
            echo "::error::Pages builds a site from a branch here. To replace it, set Pages' source to GitHub Actions."
            exit 1
          fi
      # With a withheld skill, build writes the rest and exits 1. The run ends red, but the rest is deployed, so that
      # no withdrawal waits on another skill. A build that fails writes no manifest, and nothing is deployed.
      - id: build
        name: Build the catalog
        env:
          URL: \${{ steps.pages.outputs.base_url }}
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
          path: \${{ steps.build.outputs.site }}
          include-hidden-files: true # for .well-known

  deploy:
    needs: build
    if: \${{ !cancelled() && needs.build.outputs.artifact != '' }}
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
`;
}

/** The package is written in, not read from the config on each run: changing what CI runs takes a workflow edit. */
function environmentOf(settings: WorkflowSettings): string {
  return `env:
  SKILLQUAY_PACKAGE: ${JSON.stringify(settings.package)}
  CATALOG: ${JSON.stringify(`./${settings.folder}`)}`;
}

const SETUP_STEPS = `      - uses: ${actions.checkout}
        with:
          fetch-depth: 0 # for the merge base and past versions
          persist-credentials: false
      - uses: ${actions.setupNode}
        with:
          node-version: 24
          package-manager-cache: false
      # Packed first, because npm cannot build a git package during a global install. npm 12 must be allowed a URL.
      - name: Install Skillquay
        run: |
          packed="$(mktemp -d "$RUNNER_TEMP/skillquay.XXXXXX")"
          npm pack --loglevel=error --allow-git=all --allow-remote=all --pack-destination "$packed" "$SKILLQUAY_PACKAGE"
          npm install --global --ignore-scripts --no-audit --no-fund "$packed"/*.tgz`;
