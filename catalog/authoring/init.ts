import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { CONFIG_FILE, isConfigFile, PACKED_COPY, SKILL_FILE } from "../../schema/names.ts";
import { pathFrom } from "../base/disk-paths.ts";
import { UserError } from "../base/errors.ts";
import { removeTree, saveFile } from "../base/staging.ts";
import { mainBranchOf, tipOfBranch } from "../git/branches.ts";
import { resolveCommit, runGit } from "../git/local.ts";
import { packCopy } from "../publish/pack-copy.ts";
import { findCheckout } from "../tree/checkout.ts";
import { homeOfSkills } from "./new-skill.ts";
import { originOfCopy, toPackageUrl } from "./package-url.ts";
import {
  configText,
  EVALS_FILE,
  FIRST_SKILL,
  FIRST_SKILL_EVALS,
  PULL_REQUEST_TEMPLATE,
  skillText,
} from "./templates.ts";
import { deployWorkflow } from "./workflows/deploy.ts";
import { lintWorkflow } from "./workflows/lint.ts";
import { DEPLOY_WORKFLOW, type WorkflowSettings } from "./workflows/steps.ts";
import { updateWorkflow } from "./workflows/update.ts";
import { createFile, openWorkspace, type Workspace } from "./workspace.ts";

export interface InitOptions {
  package?: string;
  /** The folder of the running copy of Skillquay. */
  runningCopy: string;
}

export interface Step {
  path: string;
  outcome: "created" | "updated" | "kept";
  /** What the user would not guess from the outcome. */
  advice?: string;
}

const DEPLOYS_PAGES = /actions\/deploy-pages|gh-pages|github-pages-deploy|mkdocs gh-deploy/;

/** Makes a folder a catalog. Whatever is there already stays as it is. */
export async function initCatalog(folder: string, options: InitOptions): Promise<Step[]> {
  const named = options.package === undefined ? undefined : toPackageUrl(options.package);
  const root = ensureFolder(folder);
  const workspace = await openWorkspace(root);
  const { config } = workspace;
  const url = named ?? (config.package ? toPackageUrl(config.package) : await originOfCopy(options.runningCopy));

  const steps = findCheckout(root) ? [] : [await initRepository(root)];
  const repository = findCheckout(root) ?? root;
  const branch = config.branch ?? (await mainBranchOf(repository));
  const history = await startOfHistory(repository, branch);
  const settings = { package: url ?? `./${PACKED_COPY}`, branch, folder: pathFrom(repository, root) };
  return [
    ...steps,
    keptConfig(workspace) ??
      create(join(root, CONFIG_FILE), configText({ title: basename(root), branch, history, package: url })),
    ...addFirstSkill(workspace),
    ...(await addWorkflows(repository, settings, options.runningCopy)),
    addPullRequestTemplate(repository),
    await ignoreOutput(root),
  ];
}

function ensureFolder(folder: string): string {
  if (statSync(folder, { throwIfNoEntry: false })?.isFile()) {
    throw new UserError(`${resolve(folder)} is a file; name a folder.`);
  }
  mkdirSync(folder, { recursive: true });
  return realpathSync.native(folder);
}

/**
 * The present commit. On a side branch, the commit where it left the main one, since a squash merge would leave the
 * side branch's own out of history. With no commit yet there is nothing to keep back, so: all.
 */
async function startOfHistory(repository: string, branch: string): Promise<string> {
  const head = await resolveCommit(repository, "HEAD");
  if (!head) return "all";
  const current = (await runGit(repository, ["branch", "--show-current"])).trim();
  const main = current === branch ? undefined : await tipOfBranch(repository, branch);
  return (main && (await runGit(repository, ["merge-base", head, main])).trim()) || head;
}

async function initRepository(root: string): Promise<Step> {
  const path = join(root, ".git");
  const isNew = !existsSync(path);
  try {
    await runGit(root, ["init", "--initial-branch=main"]);
  } catch (error) {
    // Half a repository would stop the next run too.
    if (isNew) removeTree(path);
    throw error;
  }
  return { path, outcome: "created" };
}

function keptConfig({ root, config }: Workspace): Step | undefined {
  const step = kept(root, isConfigFile);
  const advice = 'The config is as you left it. Past versions are published only if it sets "history".';
  return step && !config.history ? { ...step, advice } : step;
}

function addFirstSkill(workspace: Workspace): Step[] {
  const { skills, withheld, unreadable } = workspace.reading;
  if (skills.length + withheld.length + unreadable.length + workspace.config.sources.length > 0) return [];
  const folder = join(workspace.root, homeOfSkills(workspace), FIRST_SKILL.name);
  return [
    create(join(folder, SKILL_FILE), skillText(FIRST_SKILL)),
    create(join(folder, EVALS_FILE), FIRST_SKILL_EVALS),
  ];
}

async function addWorkflows(repository: string, settings: WorkflowSettings, runningCopy: string): Promise<Step[]> {
  const folder = join(repository, ".github/workflows");
  const steps = [
    create(join(folder, "skills-lint.yml"), lintWorkflow(settings)),
    otherDeployment(folder) ?? create(join(folder, DEPLOY_WORKFLOW), deployWorkflow(settings)),
    create(join(folder, "skills-update.yml"), updateWorkflow(settings)),
  ];
  // An earlier run may have written the workflows and then failed.
  const isDue = steps.some(({ outcome }) => outcome === "created") || !existsSync(join(repository, PACKED_COPY));
  const namesCopy = ({ path }: Step) => readFileSync(path, "utf8").includes(PACKED_COPY);
  const needsCopy = settings.package.endsWith(PACKED_COPY) && isDue && steps.some(namesCopy);
  return needsCopy ? [...steps, ...(await addPackedCopy(repository, runningCopy))] : steps;
}

/** A repository has one Pages site, so a second workflow would replace the one that is up. */
function otherDeployment(folder: string): Step | undefined {
  const deploys = (name: string) =>
    /\.ya?ml$/.test(name) && DEPLOYS_PAGES.test(readFileSync(join(folder, name), "utf8"));
  const step = existsSync(join(folder, DEPLOY_WORKFLOW)) ? undefined : kept(folder, deploys);
  const advice =
    "This repository already deploys a Pages site, and can have only one, so no workflow deploys the catalog. " +
    "To host it there too, add to that site's build: skillquay build --out SITE/skills --url SITE_URL/skills";
  return step && { ...step, advice };
}

async function addPackedCopy(repository: string, runningCopy: string): Promise<Step[]> {
  const advice =
    `No URL is known for this copy of Skillquay, so the workflows install it from ${PACKED_COPY}: commit that too. ` +
    "To use a URL instead, delete what was just created and run init with --package URL.";
  // The usual .gitignore for Node has *.tgz.
  const isHidden = await isIgnored(repository, PACKED_COPY);
  const unignored = isHidden ? [addLine(join(repository, ".github/.gitignore"), `!/${basename(PACKED_COPY)}`)] : [];
  return [{ ...create(join(repository, PACKED_COPY), await packCopy(runningCopy, "tgz")), advice }, ...unignored];
}

/** GitHub looks in three folders, in any letter case, and one in .github would hide the others. */
function addPullRequestTemplate(repository: string): Step {
  const isTemplate = (name: string) => /^pull_request_template(\.|$)/i.test(name);
  const [existing] = [".github", ".", "docs"].flatMap((folder) => kept(join(repository, folder), isTemplate) ?? []);
  return existing ?? create(join(repository, ".github/pull_request_template.md"), PULL_REQUEST_TEMPLATE);
}

async function ignoreOutput(root: string): Promise<Step> {
  const path = join(root, ".gitignore");
  const isDone = existsSync(path) && (await isIgnored(root, "_site/manifest.json"));
  return isDone ? { path, outcome: "kept" } : addLine(path, "/_site/");
}

async function isIgnored(folder: string, path: string): Promise<boolean> {
  return (await runGit(folder, ["check-ignore", path])) !== "";
}

function addLine(path: string, line: string): Step {
  if (!existsSync(path)) return create(path, `${line}\n`);
  // Latin-1 keeps every byte as it is.
  const text = readFileSync(path, "latin1");
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  const separator = text === "" || text.endsWith("\n") ? "" : lineEnd;
  saveFile(path, Buffer.from(text + separator + line + lineEnd, "latin1"));
  return { path, outcome: "updated" };
}

function kept(folder: string, isWanted: (name: string) => boolean): Step | undefined {
  const name = statSync(folder, { throwIfNoEntry: false })?.isDirectory() && readdirSync(folder).find(isWanted);
  return name ? { path: join(folder, name), outcome: "kept" } : undefined;
}

function create(path: string, content: string | Uint8Array): Step {
  return { path, outcome: createFile(path, content) ? "created" : "kept" };
}
