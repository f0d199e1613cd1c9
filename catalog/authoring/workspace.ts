import { lstatSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { errorCode, UserError } from "../base/errors.ts";
import { makeFolders, replaceFile } from "../base/staging.ts";
import { unconfiguredCatalog } from "../gate/target.ts";
import { RulePolicy } from "../model/rule-policy.ts";
import { type LoadedTree, loadTree } from "../read/load-tree.ts";
import { type ReadResult, readTree } from "../read/read-tree.ts";
import { configuredCatalog, warningsOfConfigsAbove } from "../sources/tree/find-root.ts";
import { listFolder } from "../tree/disk.ts";
import type { Tree } from "../tree/tree.ts";

/** The catalog that an author is working in. */
export interface Workspace extends LoadedTree {
  root: string;
  tree: Tree;
  reading: ReadResult;
}

export async function workspaceAround(folder: string): Promise<Workspace> {
  const real = realpathSync.native(folder);
  return openWorkspace(configuredCatalog(real) ?? unconfiguredCatalog(real));
}

export async function openWorkspace(root: string): Promise<Workspace> {
  const above = warningsOfConfigsAbove(root);
  const tree = await listFolder(root);
  const loaded = await loadTree(tree);
  const { config, published, warnings } = loaded;
  const reading = await readTree(published, { config, paths: config.paths, policy: new RulePolicy(config), rules: [] });
  return { ...loaded, warnings: [...above, ...warnings], root, tree, reading };
}

/** False when something is there already, which is then left as it is. A failure leaves no part of the file behind. */
export function createFile(path: string, content: string | Uint8Array): boolean {
  if (lstatSync(path, { throwIfNoEntry: false })) return false;
  const removeIfEmpty = makeFolders(dirname(path));
  try {
    replaceFile(path, content, { flush: true });
    return true;
  } catch (error) {
    removeIfEmpty();
    const hint = "Check permissions and free space, and run this again.";
    throw new UserError(`${path} cannot be written (${errorCode(error)}).`, hint, { cause: error });
  }
}
