import { realpathSync } from "node:fs";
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
