import { lstatSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { errorCode, UserError } from "../base/errors.ts";
import { makeFolders, replaceFile } from "../base/staging.ts";
import { type LoadedTree, loadTree } from "../read/load-tree.ts";
import { type ReadResult, readTree } from "../read/read-tree.ts";
import { warningsOfConfigsAbove, workingRoot } from "../sources/tree/find-root.ts";
import { listFolder } from "../tree/index.ts";

/** The catalog that an author is working in. */
export interface Workspace extends LoadedTree {
  root: string;
  reading: ReadResult;
}

export async function workspaceAround(folder: string): Promise<Workspace> {
  return openWorkspace(workingRoot(realpathSync.native(folder)));
}

export async function openWorkspace(root: string): Promise<Workspace> {
  const above = warningsOfConfigsAbove(root);
  const loaded = await loadTree(await listFolder(root));
  return { ...loaded, warnings: [...above, ...loaded.warnings], root, reading: await readTree(loaded, { rules: [] }) };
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
