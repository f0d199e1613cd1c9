// What the generated workflows share.
import { VERSION } from "../../base/version.ts";

export interface WorkflowSettings {
  /** A URL, or the path of a tarball in the repository. */
  package: string;
  branch: string;
  /** The catalog's folder in the repository. */
  folder: string;
}

export const DEPLOY_WORKFLOW = "skills-deploy.yml";

/** Pinned by commit, since a tag can be moved. */
export const actions = {
  checkout: "actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1",
  setupNode: "actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0",
  restoreCache: "actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0",
  saveCache: "actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0",
  configurePages: "actions/configure-pages@45bfe0192ca1faeb007ade9deae92b16b8254a0d # v6.0.0",
  uploadPages: "actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0",
  deployPages: "actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0",
};

/** The package is written in, not read from the config on each run: changing what CI runs takes a workflow edit. */
export function variablesOf(settings: WorkflowSettings, indent: string): string {
  return `${indent}SKILLQUAY_PACKAGE: ${packageValue(settings.package)}
${indent}CATALOG: ${JSON.stringify(`./${settings.folder}`)}`;
}

/** The version lets a later `init` tell whether it is newer. */
export const packageValue = (location: string) => `${JSON.stringify(location)} # set by init ${VERSION}`;

export const environmentOf = (settings: WorkflowSettings) => `env:\n${variablesOf(settings, "  ")}`;

export function installLines(prefix: string): string {
  return `${prefix}npm pack --loglevel=error --allow-git=all --allow-remote=all --pack-destination "$packed" "$SKILLQUAY_PACKAGE"
${prefix}npm install --global --ignore-scripts --no-audit --no-fund "$packed"/*.tgz`;
}

export const SETUP_STEPS = `      - uses: ${actions.checkout}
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
${installLines("          ")}`;

/** Outside the checkout, so that no commit can bring entries of its own. */
export const CACHE_FOLDER = `\${{ runner.temp }}/skillquay-cache`;

export const CACHE_INPUTS = `          path: ${CACHE_FOLDER}
          key: skillquay-\${{ github.sha }}`;
