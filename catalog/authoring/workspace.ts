import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Config } from "../../schema/config.ts";
import { errorCode } from "../base/errors.ts";
import { unconfiguredCatalog } from "../gate/target.ts";
import { RulePolicy } from "../model/rule-policy.ts";
import { readConfig } from "../read/config.ts";
import { PublishedTree } from "../read/published-tree.ts";
import { type ReadResult, readTree } from "../read/read-tree.ts";
import { configuredCatalog } from "../sources/tree/find-root.ts";
import { listFolder } from "../tree/disk.ts";
import type { Tree } from "../tree/tree.ts";

/** The catalog that an author is working in. */
export interface Workspace {
  root: string;
  tree: Tree;
  config: Config;
  layout: PublishedTree;
  reading: ReadResult;
}

export async function workspaceAround(folder: string): Promise<Workspace> {
  const real = realpathSync.native(folder);
  return openWorkspace(configuredCatalog(real) ?? unconfiguredCatalog(real));
}

export async function openWorkspace(root: string): Promise<Workspace> {
  const tree = await listFolder(root);
  const config = await readConfig(tree);
  const layout = new PublishedTree(tree, config.exclude);
  const reading = await readTree(layout, { paths: config.paths, policy: new RulePolicy(config), rules: [] });
  return { root, tree, config, layout, reading };
}

/** False when something is there already, which is then left as it is. */
export function createFile(path: string, content: string | Uint8Array): boolean {
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(path, content, { flag: "wx" });
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    throw error;
  }
}
