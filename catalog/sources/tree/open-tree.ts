import { digestOf } from "../../base/digest.ts";
import { pathBelow } from "../../base/paths.ts";
import { detached } from "../../base/text.ts";
import { cached, type Unkeyed, unkeyed } from "../../cache/cached.ts";
import { type GitLocation, hasShallowFile, resolveCommit } from "../../git/index.ts";
import { readAgain } from "../../read/open-file.ts";
import { isSettled, type Tree } from "../../tree/index.ts";
import { compact, expand } from "../compact.ts";
import type { OpenOptions, OpenSource, SourceSpec } from "../source.ts";
import { cachedCommit } from "./cached-commit.ts";
import { rootInCommit } from "./find-root.ts";
import type { ReadSource, TreeRequest } from "./read-source.ts";

export interface TreeSource extends OpenSource, Pick<ReadSource, "hasSkills" | "warnings" | "skillPaths" | "scopes"> {
  tree: Tree;
}

/** A folder of a commit, as a part of the catalog around it or else as a preview. */
export async function openCommit(git: GitLocation, spec: SourceSpec, options: OpenOptions, isPreview?: true) {
  const tree = await (isPreview ? cachedCommit(git) : listCatalog(git));
  const subfolder = pathBelow(git.folder, tree.folder) || undefined;
  const where = { git: { ...git, folder: tree.folder }, subfolder, isPreview };
  return withWarningsReported(await openTree(tree, where, spec, options), options);
}

export async function listCatalog({ repository, commit, folder }: GitLocation): Promise<Tree> {
  const root = folder && (await cached(rootInCommit, { repository, commit, folder }));
  return cachedCommit({ repository, commit, folder: root });
}

export function withWarningsReported(source: TreeSource, { onWarning }: OpenOptions): TreeSource {
  for (const warning of source.warnings) onWarning?.(warning);
  return source;
}

/** Its warnings are the caller's to report. */
export async function openTree(
  tree: Tree,
  where: Pick<TreeRequest, "git" | "subfolder" | "isPreview">,
  spec: SourceSpec,
  options: OpenOptions,
): Promise<TreeSource> {
  const { git } = where;
  const forFirst = spec.scope === undefined ? { history: options.history, scopes: options.scopes } : undefined;
  const request: TreeRequest = {
    ...where,
    ...forFirst,
    publishing: options.publishing ?? false,
    trusted: Boolean(forFirst),
  };
  // git fetch --unshallow changes no file and no commit, only what history can tell.
  const isShallow = git && hasShallowFile(git.repository);
  const canCache = [...tree.files, ...tree.ruleFiles].every(({ stamp }) => !stamp || isSettled(stamp));
  const input = { tree, request, isShallow, onProgress: unkeyed(options.onProgress) };
  const first = canCache ? await cached(readAnew, input) : detached(await readAnew(input));
  // Moving the tag that history starts at changes no file and no commit either.
  const start = await startOfHistory(request, first.read);
  const latest = !canCache || start === first.start ? first : await cached(readAnew, { ...input, start });
  const { locators, config, ...source } = latest.read;
  // They may hold credentials, so they are not cached.
  const sources =
    !where.subfolder && source.scopes.length > (request.scopes?.length ?? 0)
      ? (await (await import("../../read/publishing/read-rules.ts")).readRules(tree)).config.sources
      : [];
  const located = new Map(locators);
  return {
    ...source,
    manifest: expand(source.manifest),
    tree,
    git,
    config: { ...config, sources },
    revision: latest.revision,
    read: (files) => readAgain(located, files),
  };
}

async function readAnew(input: { tree: Tree; request: TreeRequest; onProgress: Unkeyed<OpenOptions["onProgress"]> }) {
  // A warm start loads no parser and no rule.
  const { readSource } = await import("./read-source.ts");
  const source = await readSource(input.tree, input.request, input.onProgress.value);
  const read = { ...source, manifest: compact(source.manifest) };
  const revision = digestOf(JSON.stringify([read.manifest, read.config, read.withdrawals, read.restrictedEntries]));
  return { read, revision, start: await startOfHistory(input.request, read) };
}

async function startOfHistory({ git, history }: TreeRequest, { config }: Pick<ReadSource, "config">) {
  const from = history ?? config.history;
  return git && from !== undefined && isMovable(from) ? resolveCommit(git.repository, from) : undefined;
}

/** Whether a `history` setting is the name of a ref, which can come to mean another commit. */
export function isMovable(history: string): boolean {
  return !/^(all|[0-9a-f]{7,64})$/i.test(history);
}
