import { formatBytes, limits } from "../../../schema/limits.ts";
import { isConfigFile } from "../../../schema/names.ts";
import { UserError } from "../../base/errors.ts";
import { baseName } from "../../base/paths.ts";
import { readLocations } from "../../tree/read-files.ts";
import { isRuleFile } from "../../tree/rule-files.ts";
import type { Tree, TreeFile } from "../../tree/tree.ts";
import { PublishedTree } from "./published-tree.ts";

export interface LoadedRuleFile {
  path: string;
  /** The error says why it cannot be read. */
  content: Uint8Array | Error;
}

/** Every rule file in a tree and around it, outermost first. */
export async function loadRuleFiles(tree: Tree): Promise<LoadedRuleFile[]> {
  const linked = tree.links.filter(({ path }) => isRuleFile(path));
  const index = linked.length > 0 ? new PublishedTree(tree) : undefined;
  const files = new Map<string, TreeFile | undefined>([
    ...[...tree.ruleFiles, ...tree.files.filter(({ path }) => isRuleFile(path))].map(
      (file) => [file.path, file] as const,
    ),
    ...linked.map(({ path }) => [path, index?.files.get(index.resolve(path) ?? "")] as const),
  ]);

  const loaded: LoadedRuleFile[] = [];
  const wanted: TreeFile[] = [];
  for (const [path, file] of files) {
    const maxBytes = isConfigFile(baseName(path)) ? limits.configBytes : limits.fileBytes;
    const refuse = (problem: string, hint?: string) =>
      loaded.push({ path, content: new UserError(`${path} ${problem}.`, hint) });
    if (!file) refuse("is a link that leaves the source", "Replace it with the file itself.");
    else if (file.size > maxBytes) refuse(`is past the limit of ${formatBytes(maxBytes)}`);
    else wanted.push({ ...file, path });
  }
  for (const [at, content] of (await readLocations(wanted.map(({ locator }) => locator))).entries()) {
    const { path } = wanted[at] as TreeFile;
    loaded.push({
      path,
      content: content instanceof Error ? new UserError(`${path} cannot be read (${content.message}).`) : content,
    });
  }
  return loaded.sort((a, b) => depthOf(a.path) - depthOf(b.path));
}

function depthOf(path: string): number {
  return path.split("/").reduce((depth, name) => depth + (name === ".." ? -1 : 1), 0);
}
