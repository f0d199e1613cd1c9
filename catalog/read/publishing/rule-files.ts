import { formatBytes, limits } from "../../../schema/limits.ts";
import { isConfigFile } from "../../../schema/names.ts";
import { UserError } from "../../base/errors.ts";
import { baseName, depthOf } from "../../base/paths.ts";
import { isRuleFile, readLocations, type Tree, type TreeFile } from "../../tree/index.ts";
import { PublishedTree } from "./published-tree.ts";

export interface LoadedRuleFile {
  path: string;
  /** The error says why it cannot be read. */
  content: Uint8Array | Error;
}

/** For each tree, every rule file in it and around it, outermost first. All are read at once. */
export async function loadRuleFiles(trees: readonly Tree[]): Promise<LoadedRuleFile[][]> {
  const listings = trees.map((tree) => [...ruleFilesOf(tree)].sort(([a], [b]) => depthOf(a) - depthOf(b)));
  const maxBytesOf = (path: string) => (isConfigFile(baseName(path)) ? limits.configBytes : limits.fileBytes);
  const wanted = listings.flat().flatMap(([path, file]) => (file && file.size <= maxBytesOf(path) ? file.locator : []));
  const contents = (await readLocations(wanted)).values();

  function contentOf(path: string, file: TreeFile | undefined): LoadedRuleFile["content"] {
    if (!file) return new UserError(`${path} is a link that leaves the source.`, "Replace it with the file itself.");
    const maxBytes = maxBytesOf(path);
    if (file.size > maxBytes) return new UserError(`${path} is past the limit of ${formatBytes(maxBytes)}.`);
    const content = contents.next().value as LoadedRuleFile["content"];
    return content instanceof Error ? new UserError(`${path} cannot be read (${content.message}).`) : content;
  }
  return listings.map((listing) => listing.map(([path, file]) => ({ path, content: contentOf(path, file) })));
}

/** Undefined for a link that leads to no file of the tree. */
function ruleFilesOf(tree: Tree): Map<string, TreeFile | undefined> {
  const files = [...tree.ruleFiles, ...tree.files.filter(({ path }) => isRuleFile(path))];
  const links = tree.links.filter(({ path }) => isRuleFile(path));
  const index = links.length > 0 ? new PublishedTree(tree) : undefined;
  return new Map([
    ...files.map((file) => [file.path, file] as const),
    ...links.map(({ path }) => [path, index?.fileAt(path)] as const),
  ]);
}
