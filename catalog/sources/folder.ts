import { existsSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathFrom } from "../base/disk-paths.ts";
import { UserError } from "../base/errors.ts";
import { cleanPath, joinPath } from "../base/paths.ts";
import { publicRemote } from "../base/repository-url.ts";
import { gitIn, gitSetting, records, resolveCommit } from "../git/local.ts";
import type { GitLocation } from "../git/location.ts";
import { findCheckout } from "../tree/checkout.ts";
import { listFolder } from "../tree/disk.ts";
import type { OpenKind, OpenOptions, SourceSpec } from "./source.ts";
import { configuredCatalog, partOrAlone } from "./tree/find-root.ts";
import { openCommit, openTree } from "./tree/open-tree.ts";

export const open: OpenKind = async (spec, options) => {
  const named = existingFolder(spec.location);
  if (isBareRepository(named)) {
    const commit = await commitOf(named, spec.ref ?? "HEAD");
    return openCommit({ repository: named, commit, folder: cleanPath(spec.path ?? "") }, spec, options);
  }
  const checkout = findCheckout(named);
  if (spec.ref !== undefined) {
    if (!checkout) throw new UserError(`${named} is not in a git checkout, so it has no ref "${spec.ref}".`);
    const [commit, remote] = await Promise.all([commitOf(checkout, spec.ref), originOf(checkout)]);
    const folder = joinPath(pathFrom(checkout, named), cleanPath(spec.path ?? ""));
    return { ...(await openCommit({ repository: checkout, commit, folder, remote }, spec, options)), folder: named };
  }
  const folder = existingFolder(join(named, spec.path ?? ""));
  const catalog = configuredCatalog(folder) ?? folder;
  const alone = () => openOnDisk(folder, undefined, spec, options);
  return catalog === folder
    ? alone()
    : partOrAlone(openOnDisk(catalog, pathFrom(catalog, folder), spec, options), alone);
};

async function openOnDisk(folder: string, part: string | undefined, spec: SourceSpec, options: OpenOptions) {
  const [tree, git] = await Promise.allSettled([listFolder(folder), locateInCheckout(folder)]);
  // When git fails both do, and the listing explains it best.
  if (tree.status === "rejected") throw tree.reason;
  if (git.status === "rejected") throw git.reason;
  return { ...(await openTree(tree.value, { git: git.value, part }, spec, options)), folder };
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

async function commitOf(repository: string, ref: string): Promise<string> {
  const commit = await resolveCommit(repository, ref);
  if (commit) return commit;
  throw new UserError(`${repository} has no branch, tag or commit "${ref}"; check --ref against git branch --all.`);
}

async function locateInCheckout(absolute: string): Promise<GitLocation | undefined> {
  const repository = findCheckout(absolute);
  if (!repository) return undefined;
  const folder = pathFrom(repository, absolute);
  const status = [
    "--no-optional-locks",
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--ignored=matching",
    "--",
    ".",
  ];
  const [commit, remote, changes] = await Promise.all([
    resolveCommit(repository, "HEAD"),
    originOf(repository),
    gitIn(absolute).raw(status).then(records),
  ]);
  const isIgnored = changes.some((change) => change.startsWith("!!") && `${folder}/`.startsWith(change.slice(3)));
  if (!commit || isIgnored) return undefined;
  const uncommitted = changes
    .filter((change) => !change.startsWith("!!"))
    .map((change) => cleanPath(change.slice("XY ".length + folder.length)));
  return { repository, commit, folder, remote, uncommitted };
}

async function originOf(repository: string): Promise<string | undefined> {
  return publicRemote((await gitSetting(repository, "remote.origin.url")) ?? "");
}
