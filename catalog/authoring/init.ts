import { existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { CONFIG_FILE, isConfigFile, LOCK_FILE, SKILL_FILE } from "../../schema/names.ts";
import { isInside, pathFrom, realPath } from "../base/disk-paths.ts";
import { UserError } from "../base/errors.ts";
import { removeTree } from "../base/staging.ts";
import { mainBranchOf, resolveCommit, runGit, tipOfBranch } from "../git/index.ts";
import { findCheckout } from "../tree/index.ts";
import { type CiPackage, choosePackage, moveCiFiles, moveConfig, syncPackedCopy } from "./ci-package.ts";
import { addLine, create, decodedTextAt, isIgnored, kept, type Step, textAt } from "./edits.ts";
import { github } from "./hosts/github.ts";
import { gitlab } from "./hosts/gitlab.ts";
import { hostOf } from "./hosts/index.ts";
import { homeOfSkills } from "./new-skill.ts";
import { toPackageUrl } from "./package-url.ts";
import { configText, EVALS_FILE, FIRST_SKILL, FIRST_SKILL_EVALS, skillText } from "./templates.ts";
import { openWorkspace, type Workspace } from "./workspace.ts";

interface InitOptions {
  package?: string;
  /** The folder of the running copy of Skillquay. */
  runningCopy: string;
}

/** Makes a folder a catalog, or moves a catalog's CI to another copy of Skillquay. All else that is there stays. */
export async function initCatalog(folder: string | undefined, { package: typed, runningCopy }: InitOptions) {
  const named = typed === undefined ? undefined : toPackageUrl(typed);
  const root = ensureFolder(folder ?? usualFolder());
  const workspace = await openWorkspace(root);
  const { config } = workspace;
  const steps = findCheckout(root) ? [] : [await initRepository(root)];
  const repository = findCheckout(root) ?? root;
  const host = await hostOf(repository, config.repository);
  const chosen = await choosePackage(repository, host, { named, configured: config.package, runningCopy });
  const branch = config.branch ?? (await mainBranchOf(repository));

  steps.push(await addConfig(workspace, branch, chosen), ...addFirstSkill(workspace));
  const moved = chosen.whyKept ? [] : moveCiFiles(repository, host, chosen);
  const hasVendored = [root, repository].some((at) => textAt(join(at, LOCK_FILE)).includes('"dirs"'));
  const added = await host.addFiles({
    repository,
    package: chosen.location,
    branch,
    folder: pathFrom(repository, root),
    followsOthers: hasVendored || config.sources.length > 0,
    // Whoever has deleted all of CI wants it written again.
    add: async (path, content) =>
      chosen.earlier && (await wasDeleted(repository, path)) ? { path, outcome: "skipped" } : create(path, content),
  });
  steps.push(
    ...moved,
    ...added.filter(({ path }) => !moved.some((step) => step.path === path)),
    ...(await syncPackedCopy(repository, host, chosen, runningCopy)),
    await ignoreOutput(root),
  );
  const inCi = catalogsInCi(repository);
  return { steps, chosen, settingsAdvice: host.settingsAdvice, isLeftOut: inCi.length > 0 && !inCi.includes(root) };
}

/** To upgrade from another folder of the repository must not start a second catalog there. */
function usualFolder(): string {
  const repository = !kept(".", isConfigFile) && findCheckout(realPath(resolve(".")));
  return (repository && catalogsInCi(repository).find((folder) => isInside(folder, repository))) || ".";
}

function catalogsInCi(repository: string): string[] {
  const texts = [github, gitlab].flatMap((host) => host.ciFiles(repository)).map(decodedTextAt);
  const named = texts.flatMap((text) => /^\s*CATALOG:\s*(["']?)(.+?)\1\s*(#.*)?$/m.exec(text)?.[2] ?? []);
  return named.map((folder) => realPath(resolve(repository, folder))).filter((folder) => kept(folder, isConfigFile));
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

async function addConfig({ root, config }: Workspace, branch: string, chosen: CiPackage): Promise<Step> {
  const existing = kept(root, isConfigFile);
  if (!existing) {
    const history = await startOfHistory(findCheckout(root) ?? root, branch);
    const url = chosen.isPacked ? undefined : chosen.location;
    return create(join(root, CONFIG_FILE), configText({ title: basename(root), branch, history, package: url }));
  }
  const step = chosen.whyKept ? existing : moveConfig(existing.path, config.package, chosen);
  const advice = 'Past versions are published only if the config sets "history".';
  return config.history || chosen.earlier ? step : { ...step, advice };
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

async function wasDeleted(repository: string, path: string): Promise<boolean> {
  if (existsSync(path) || !(await resolveCommit(repository, "HEAD"))) return false;
  return (await runGit(repository, ["rev-list", "--max-count=1", "HEAD", "--", pathFrom(repository, path)])) !== "";
}

async function ignoreOutput(root: string): Promise<Step> {
  const path = join(root, ".gitignore");
  const isDone = existsSync(path) && (await isIgnored(root, "_site/manifest.json"));
  return isDone ? { path, outcome: "kept" } : addLine(path, "/_site/");
}
