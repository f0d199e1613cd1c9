import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../../../schema/config.ts";
import type { Content, Manifest } from "../../../schema/manifest.ts";
import { digestOf } from "../../base/digest.ts";
import { ContentError, describeError } from "../../base/errors.ts";
import { cleanPath } from "../../base/paths.ts";
import { derivedJson } from "../../cache/derived.ts";
import type { GitLocation } from "../../git/location.ts";
import type { HistoryRequest } from "../../history/read-history.ts";
import { listCommit } from "../../tree/commit.ts";
import { readLocations } from "../../tree/read-files.ts";
import type { FileLocation, Tree } from "../../tree/tree.ts";
import type { OpenOptions, OpenSource, SourceSpec } from "../source.ts";
import { catalogInCommit, partOrAlone } from "./find-root.ts";

export interface TreeRequest extends HistoryRequest {
  /** The one folder of the catalog to serve. */
  part?: string;
  /** Whether the source's config may waive safety errors. */
  trusted: boolean;
}

/** Everything derived from a tree, as plain data that can be cached. */
export interface ReadSource {
  manifest: Manifest;
  config: Config;
  locators: [digest: string, FileLocation][];
  warnings: string[];
}

export async function openCommit(git: GitLocation, spec: SourceSpec, options: OpenOptions): Promise<OpenSource> {
  const { repository, commit } = git;
  const openAt = async (folder: string, part?: string) =>
    openTree(await listCommit(repository, commit, folder), { git: { ...git, folder }, part }, spec, options);
  const catalog = await catalogInCommit(repository, commit, git.folder);
  if (catalog === git.folder) return openAt(catalog);
  return partOrAlone(openAt(catalog, cleanPath(git.folder.slice(catalog.length))), () => openAt(git.folder));
}

export async function openTree(
  tree: Tree,
  { git, part }: Pick<TreeRequest, "git" | "part">,
  spec: SourceSpec,
  options: OpenOptions,
): Promise<OpenSource> {
  const isFirst = spec.scope === undefined;
  const history = isFirst ? options.history : undefined;
  const request: TreeRequest = { git, part, history, publishing: options.publishing ?? false, trusted: isFirst };
  // git fetch --unshallow changes no file and no commit, only what history can tell.
  const isShallow = git && [".git/shallow", "shallow"].some((name) => existsSync(join(git.repository, name)));
  const { manifest, config, locators, warnings } = await derivedJson([tree, request, isShallow], async () => {
    // A warm start loads no parser and no rule.
    const { readSource } = await import("./read-source.ts");
    return readSource(tree, request, options.onProgress);
  });
  for (const warning of warnings) options.onWarning?.(warning);
  const located = new Map(locators);
  return { manifest, config, revision: digestOf(JSON.stringify(manifest)), read: (files) => read(located, files) };
}

async function read(locators: Map<string, FileLocation>, files: readonly (Content & { path?: string })[]) {
  const gone = (reason: unknown, path = "A file") =>
    new ContentError(`${path} can no longer be read (${describeError(reason)}).`, "The source has changed: try again.");
  const wanted = files.map(({ digest, path }) => {
    const locator = locators.get(digest);
    if (!locator) throw gone("it is not in this catalog", path);
    return locator;
  });
  const contents = await readLocations(wanted).catch((error: unknown) => {
    throw gone(error);
  });
  return contents.map((content, index) => {
    if (content instanceof Error) throw gone(content, files[index]?.path);
    return content;
  });
}
