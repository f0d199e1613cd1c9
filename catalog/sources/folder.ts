import { existsSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathFrom } from "../base/disk-paths.ts";
import { UserError } from "../base/errors.ts";
import { cleanPath, joinPath } from "../base/paths.ts";
import { type GitLocation, mainBranchOf, resolveCommit } from "../git/index.ts";
import { findCheckout, listFolder } from "../tree/index.ts";
import type { OpenKind, OpenOptions, SourceSpec } from "./source.ts";
import { rulesAt, rulesIn, withLaterRules } from "./tree/default-branch.ts";
import { configuredAbove, rootOnDisk, warningsOfConfigsAbove } from "./tree/find-root.ts";
import { openCommit, openTree, type TreeSource, withWarningsReported } from "./tree/open-tree.ts";
import type { TreeRequest } from "./tree/read-source.ts";
import { listWorkingTree, originOf } from "./tree/working-tree.ts";

export const open: OpenKind = async (spec, options) => {
  const named = existingFolder(spec.location);
  const subfolder = cleanPath(spec.path ?? "");
  if (isBareRepository(named)) return openRef({ repository: named, folder: subfolder }, spec, options);
  if (spec.ref === undefined) {
    return withWarningsReported(await openFolder(existingFolder(join(named, spec.path ?? "")), spec, options), options);
  }

  const repository = findCheckout(named);
  if (!repository) throw new UserError(`${named} is not in a git checkout, so it has no ref "${spec.ref}".`);
  const folder = joinPath(pathFrom(repository, named), subfolder);
  const source = await openRef({ repository, folder, remote: await originOf(repository) }, spec, options);
  // The config on disk may be ahead of every commit.
  const onDisk = join(repository, source.tree.folder);
  const later = existsSync(onDisk) ? [await rulesIn(await listFolder(onDisk))] : [];
  return { ...withLaterRules(source, later, options), folder: named };
};

async function openRef(where: Omit<GitLocation, "commit">, spec: SourceSpec, options: OpenOptions) {
  const { repository } = where;
  const { ref = "HEAD" } = spec;
  const commit = await resolveCommit(repository, ref);
  if (!commit)
    throw new UserError(`${repository} has no branch, tag or commit "${ref}"; check --ref against git branch --all.`);
  const git = { ...where, commit, branch: await editBranchOf(repository, spec, options) };
  const inCatalog = await openCommit(git, spec, options);
  // As on disk, a config may exclude a folder of its checkout only to list it as a source.
  const isPreview = spec.isListed && !inCatalog.hasSkills && !isBareRepository(repository);
  const source = isPreview ? await openCommit(git, spec, options, isPreview) : inCatalog;
  if (spec.ref === undefined) return source;
  const branch = await mainBranchOf(repository);
  const tips = await Promise.all(
    ["HEAD", `refs/heads/${branch}`, `refs/remotes/origin/${branch}`].map((tip) => resolveCommit(repository, tip)),
  );
  const { folder } = source.tree;
  const others = [...new Set(tips)].flatMap((tip) => (tip && tip !== commit ? tip : []));
  const later = await Promise.all(others.map((tip) => rulesAt({ repository, commit: tip, folder })));
  return withLaterRules(source, later, options);
}

async function openFolder(folder: string, spec: SourceSpec, options: OpenOptions): Promise<TreeSource> {
  for (const warning of warningsOfConfigsAbove(folder)) options.onWarning?.(warning);
  const root = rootOnDisk(folder) ?? folder;
  const source = await openOnDisk(root, { subfolder: pathFrom(root, folder) || undefined }, spec, options);
  const around = configuredAbove(folder);
  if (source.hasSkills || (!around && root === folder)) return source;
  // A folder that a plugin's repository ignores is read by itself.
  if (!around) return openOnDisk(folder, {}, spec, options);
  const preview = await openOnDisk(folder, { isPreview: true }, spec, options);
  if (!preview.hasSkills) return source;

  // What a package manager installed was never the catalog's to hide.
  if (spec.isListed || pathFrom(around, folder).split("/").includes("node_modules")) return preview;
  const problem = `The catalog in ${around} leaves ${pathFrom(around, folder)} out`;
  if (options.publishing && !options.following) {
    throw new UserError(
      `${problem}, so it is not built.`,
      'Check "exclude" and "paths" in its config, and .gitignore. To preview it, use dev.',
    );
  }
  options.onWarning?.(`${problem}. This is a preview.`);
  return preview;
}

async function openOnDisk(
  folder: string,
  part: Pick<TreeRequest, "subfolder" | "isPreview">,
  spec: SourceSpec,
  options: OpenOptions,
) {
  const { tree, git: located } = await listWorkingTree(folder);
  const git = located && { ...located, branch: await editBranchOf(located.repository, spec, options) };
  return { ...(await openTree(tree, { git, ...part }, spec, options)), folder };
}

/** The real path of a folder that the user named. */
export function existingFolder(location: string): string {
  const exists = existsSync(location);
  if (exists && statSync(location).isDirectory()) return realpathSync.native(location);
  const problem = exists ? `${resolve(location)} is a file` : `There is no folder ${resolve(location)}`;
  const lacksScheme = !exists && /^[\w-]+(\.[\w-]+)+\/./.test(location);
  const advice = lacksScheme
    ? `for a remote source, write https://${location}`
    : "name a folder of skills, a git URL or a manifest.json";
  throw new UserError(`${problem}; ${advice}.`);
}

function isBareRepository(folder: string): boolean {
  return ["HEAD", "objects", "refs"].every((name) => existsSync(join(folder, name)));
}

/** The default branch, unless an additional source follows another. */
async function editBranchOf(repository: string, { scope, ref }: SourceSpec, { publishing }: OpenOptions) {
  if (!publishing) return undefined;
  const isBranch = scope !== undefined && ref !== undefined && (await resolveCommit(repository, `refs/heads/${ref}`));
  return isBranch ? ref : mainBranchOf(repository);
}
