import { existsSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../../tree/index.ts";
import { kept, type Step, textAt } from "../edits.ts";
import { PULL_REQUEST_TEMPLATE } from "../templates.ts";
import { deployWorkflow } from "../workflows/deploy.ts";
import { lintWorkflow } from "../workflows/lint.ts";
import { DEPLOY_WORKFLOW } from "../workflows/steps.ts";
import { updateWorkflow } from "../workflows/update.ts";
import { type Host, OTHER_SITE_ADVICE } from "./host.ts";

const WORKFLOWS = ".github/workflows";
const DEPLOYS_PAGES = /actions\/deploy-pages|gh-pages|github-pages-deploy|mkdocs gh-deploy/;

const isYaml = (name: string) => /\.ya?ml$/.test(name);

export const github: Host = {
  packedCopy: ".github/skillquay.tgz",
  ciFiles(repository) {
    const folder = join(repository, WORKFLOWS);
    return namesIn(folder).flatMap((name) => (isYaml(name) ? join(folder, name) : []));
  },
  async addFiles(setup) {
    const { repository, followsOthers, add } = setup;
    const folder = join(repository, WORKFLOWS);
    return [
      await add(join(folder, "skills-lint.yml"), lintWorkflow(setup)),
      otherDeployment(folder) ?? (await add(join(folder, DEPLOY_WORKFLOW), deployWorkflow(setup))),
      ...(followsOthers ? [await add(join(folder, "skills-update.yml"), updateWorkflow(setup))] : []),
      otherTemplate(repository) ??
        (await add(join(repository, ".github/pull_request_template.md"), PULL_REQUEST_TEMPLATE)),
    ];
  },
  settingsAdvice: "On GitHub, set Settings > Pages > Source to GitHub Actions.",
};

/** A repository has one Pages site, so a second workflow would replace the one that is up. */
function otherDeployment(folder: string): Step | undefined {
  const deploys = (name: string) => isYaml(name) && DEPLOYS_PAGES.test(textAt(join(folder, name)));
  const step = existsSync(join(folder, DEPLOY_WORKFLOW)) ? undefined : kept(folder, deploys);
  // It may be ours, renamed.
  return step && !textAt(step.path).includes("skillquay build") ? { ...step, advice: OTHER_SITE_ADVICE } : step;
}

/** GitHub looks in three folders, in any letter case, and one in .github would hide the others. */
function otherTemplate(repository: string): Step | undefined {
  const isTemplate = (name: string) => /^pull_request_template(\.|$)/i.test(name);
  return [".github", ".", "docs"].flatMap((folder) => kept(join(repository, folder), isTemplate) ?? [])[0];
}
