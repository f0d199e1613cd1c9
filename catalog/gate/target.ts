import { realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isConfigFile } from "../../schema/names.ts";
import { holds, pathFrom } from "../base/disk-paths.ts";
import { UserError } from "../base/errors.ts";
import { isMarker } from "../model/markers.ts";
import { configuredCatalog } from "../sources/tree/find-root.ts";
import { pluginRootAbove } from "../sources/tree/plugin-root.ts";
import { findCheckout, upwardsInCheckout } from "../tree/checkout.ts";

/** A part of a catalog on disk. The whole catalog is read, since names, links and the config reach across it. */
export interface Target {
  /** The catalog's folder, as a real path. */
  root: string;
  /** The part that was asked about, relative to the root. */
  within: string;
  /** The root is a folder that the catalog around it leaves out. */
  isPreview?: boolean;
  /** The user named the root itself, so its config's `tokenEnv` may be sent. */
  isNamed?: boolean;
}

/** Finds the catalog around a folder or file. A SKILL.md stands for its skill, and a config for its catalog. */
export function locate(typed: string): Target {
  const path = resolve(typed);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UserError(`There is no folder or file ${path}; name a catalog, a skill or a SKILL.md.`);
  const folder = realpathSync.native(stats.isDirectory() ? path : dirname(path));
  const name = basename(path);
  const isFolderMeant = stats.isDirectory() || isMarker(name) || isConfigFile(name);
  const isPartOfMore = !stats.isDirectory() || holds(folder, isMarker);
  const root =
    configuredCatalog(folder) ?? pluginRootAbove(folder) ?? (isPartOfMore ? unconfiguredCatalog(folder) : folder);
  return { root, within: pathFrom(root, isFolderMeant ? folder : join(folder, name)) };
}

/** With no config to mark it, the catalog is the checkout, or else the `skills` folder, that a skill lies in. */
export function unconfiguredCatalog(folder: string): string {
  return findCheckout(folder) ?? upwardsInCheckout(folder).find((above) => basename(above) === "skills") ?? folder;
}
