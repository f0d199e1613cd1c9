// A folder inside a catalog is read as that part of the catalog. Every command finds the catalog here.
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isConfigFile } from "../../../schema/names.ts";
import { pathFrom } from "../../base/disk-paths.ts";
import { UserError } from "../../base/errors.ts";
import { ancestorsOf, baseName, joinPath, parentOf } from "../../base/paths.ts";
import { type GitLocation, pathsInCommit } from "../../git/index.ts";
import { isMarker } from "../../model/markers.ts";
import { PLUGIN_FORMATS } from "../../model/plugins/file-names.ts";
import { findCheckout, namesIn, outerRuleFilesOf, upwardsInCheckout } from "../../tree/index.ts";

/** A part of a catalog on disk. The whole catalog is read, since names, links and the config reach across it. */
export interface CatalogPart {
  /** The catalog's folder, as a real path. */
  root: string;
  /** The part that was asked about, relative to the root. */
  within: string;
  /** The root is a folder that the catalog around it leaves out. */
  isPreview?: boolean;
}

/** From a skill's folder to its plugin's. Outside a checkout, anything further up may be someone's home folder. */
const MAX_STEPS_OUTSIDE_CHECKOUT = 2;

type FolderTest = (folder: string) => boolean;

/** The root is the nearest folder with a config, or else the outermost plugin or marketplace. */
function rootAmong(nearestFirst: string[], hasConfig: FolderTest, isPlugin: FolderTest): string | undefined {
  return nearestFirst.find(hasConfig) ?? nearestFirst.findLast(isPlugin);
}

const hasConfigOnDisk = (folder: string) => namesIn(folder).some(isConfigFile);

/** The root of the catalog that a folder on disk is in, if anything marks one. */
export function rootOnDisk(folder: string): string | undefined {
  const folders = upwardsInCheckout(folder);
  const isInCheckout = findCheckout(folder) !== undefined;
  const formats = PLUGIN_FORMATS.filter(({ kind }) => isInCheckout || kind === "plugin");
  const near = isInCheckout ? folders : folders.slice(0, MAX_STEPS_OUTSIDE_CHECKOUT + 1);
  const isPlugin = (above: string) => near.includes(above) && formats.some(({ file }) => existsSync(join(above, file)));
  return rootAmong(folders, hasConfigOnDisk, isPlugin);
}

/** The same in a commit, where a folder that nothing marks is its own root. It reads no file. */
export async function rootInCommit({ repository, commit, folder }: GitLocation): Promise<string> {
  if (folder === "") return folder;
  const folders = [folder, ...ancestorsOf(folder)];
  const manifestsIn = (above: string) => PLUGIN_FORMATS.map(({ file }) => joinPath(above, file));
  const paths = await pathsInCommit(repository, commit, [...folders.map(contentsOf), ...folders.flatMap(manifestsIn)]);
  const configured = paths.filter((path) => isConfigFile(baseName(path))).map(parentOf);
  const isPlugin = (above: string) => manifestsIn(above).some((path) => paths.includes(path));
  return rootAmong(folders, (above) => configured.includes(above), isPlugin) ?? folder;
}

/** For an author at work in a folder. Where nothing marks a catalog, it is the checkout, or else the `skills` folder. */
export function workingRoot(folder: string): string {
  const isSkillsFolder = (above: string) => basename(above) === "skills";
  return rootOnDisk(folder) ?? findCheckout(folder) ?? upwardsInCheckout(folder).find(isSkillsFolder) ?? folder;
}

/** Finds the catalog around a folder or file. A SKILL.md stands for its skill, and a config for its catalog. */
export function catalogPartAt(typed: string): CatalogPart {
  const path = resolve(typed);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UserError(`There is no folder or file ${path}; name a catalog, a skill or a SKILL.md.`);
  const folder = realpathSync.native(stats.isDirectory() ? path : dirname(path));
  const name = basename(path);
  const isFolderMeant = stats.isDirectory() || isMarker(name) || isConfigFile(name);
  const isPartOfMore = !stats.isDirectory() || namesIn(folder).some(isMarker);
  const root = isPartOfMore ? workingRoot(folder) : (rootOnDisk(folder) ?? folder);
  return { root, within: pathFrom(root, isFolderMeant ? folder : join(folder, name)) };
}

/** The nearest folder above this one whose config could leave it out. */
export function configuredAbove(folder: string): string | undefined {
  return upwardsInCheckout(folder).slice(1).find(hasConfigOnDisk);
}

/** Outside a checkout, nothing shows that a config further up belongs to the user's catalog, so each is named. */
export function warningsOfConfigsAbove(folder: string): string[] {
  if (findCheckout(folder)) return [];
  const configs = outerRuleFilesOf(folder).filter(({ path }) => isConfigFile(baseName(path)));
  return configs.map(({ path }) => {
    const file = resolve(folder, path);
    const owner = statSync(file, { throwIfNoEntry: false })?.uid;
    if (process.getuid && owner !== undefined && owner !== process.getuid()) {
      const hint =
        "Name the folder that holds it as the source, or run git init in your own, so that the search ends there.";
      throw new UserError(`${file} lies above this source and belongs to another user.`, hint);
    }
    return `${file} lies above this source, so it holds for it too.`;
  });
}

/** The nearest folder above an existing path that is a skill's. A link to one of a skill's files means that skill. */
export async function skillFolderAround({ repository, commit, folder }: GitLocation): Promise<string | undefined> {
  const above = [...ancestorsOf(folder)];
  const paths = await pathsInCommit(repository, commit, above.map(contentsOf));
  if (!paths.includes(folder)) return undefined;
  return above.find((each) => paths.some((path) => parentOf(path) === each && isMarker(baseName(path))));
}

function contentsOf(folder: string): string {
  return `${folder || "."}/`;
}
