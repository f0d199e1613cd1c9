// Which file a written path means. The reader, lint, the server and the site all ask here.
import { posix } from "node:path";
import type { Skill } from "../../schema/manifest.ts";
import { ancestorsOf, cleanPath, isWithin, joinPath, parentOf } from "../base/paths.ts";
import type { Position } from "../base/text.ts";
import { PLUGIN_ROOT_VARIABLE } from "./plugins/file-names.ts";

export interface WrittenPath {
  /** Without its variable, escapes or anchor. */
  path: string;
  /** The folder that it counts from, if a variable or an import says so. */
  variable?: "plugin" | "skill" | "script";
  /** Names written close by, since `references/rules.md` is often said to be in some other skill. */
  namesNearby?: string[];
  /** The text around it suggests that it is no file of the skill's, so its absence is no fault. */
  isDoubtful?: boolean;
}

/** A path in a file. */
export interface Reference extends WrittenPath, Position {
  /** As its author wrote it. */
  written: string;
  /**
   * `code` is a script or a fenced block, where a path is often one in the user's own project. A `command` is a fenced
   * line that runs the file. `prose` only mentions it.
   */
  form: "link" | "inline code" | "command" | "code" | "prose";
}

/** Where a path is written. All these count from one folder, and so do the answers. */
export interface Place {
  file: string;
  /** The folder of the skill that has the file, if one does. */
  skillFolder?: string;
  pluginRoot?: string;
  sharedFolders?: readonly string[];
}

/** A reference that an agent could not follow from a skill. */
export interface DeadReference extends Reference {
  /** The file that it is written in, as findings name it. */
  file: string;
  skill: { description: string; path?: string; files: readonly { path: string }[] };
  /** `in application` is for a plugin at the top of a repository, which has the file but does not share it. */
  problem: "missing" | "outside folder" | "outside plugin" | "in application";
  /** Where it would be if it is missing. Otherwise, what the source has there, if anything. */
  target?: string;
  /** The `shared` setting that would publish that. */
  shared?: string[];
}

/**
 * A bare `src/index.ts` means a file of the user's project, even if the plugin has one too. Only in folders like these
 * is a bare path taken for the plugin's. They are also all that a plugin at the top of a repository shares.
 */
export const PLUGIN_FOLDER =
  /^(scripts|references?|assets|resources|templates|tools|_?shared|skills|agents|commands|hooks)\//;
const SKILL_VARIABLE = /SKILL[_-]?(DIR|ROOT|PATH)|baseDir/i;
/** `$NAME/`, `${NAME}/`, `%NAME%/`, `{name}/` or `<name>/`. */
export const LEADING_VARIABLE = /^"?[$%{<][^/]*(\/|$)/;
const NOT_CLEAN = /(^|\/)\.{0,2}(\/|$)|\\/;

export const climbs = (path: string) => isWithin(path, "..");

export function variableIn(expression: string): WrittenPath["variable"] {
  if (PLUGIN_ROOT_VARIABLE.test(expression)) return "plugin";
  return SKILL_VARIABLE.test(expression) ? "skill" : undefined;
}

/** Where a path leads from a folder of the source. Nearly every path is clean after its leading `../`, which is quick. */
export function resolvePath(folder: string, written: string): string {
  let [start, rest] = [folder, written];
  while (start && !climbs(start) && rest.startsWith("../")) [start, rest] = [parentOf(start), rest.slice("../".length)];
  const path = joinPath(start, rest);
  return NOT_CLEAN.test(path) ? cleanPath(posix.normalize(path)) : path;
}

/** The paths that a written one could mean, the likeliest first. The first that exists is the answer. */
export function pathsMeantBy({ path, variable, namesNearby = [] }: WrittenPath, place: Place): string[] {
  const { file, skillFolder, pluginRoot, sharedFolders = [] } = place;
  const from = (...folders: (string | undefined)[]) =>
    [...new Set(folders)].flatMap((folder) => (folder === undefined ? [] : resolvePath(folder, path)));
  // A backslash is part of a name, except on Windows.
  if (path.includes("\\") && !climbs(cleanPath(path))) return [posix.join(parentOf(file), path)];
  if (variable === "plugin") return from(pluginRoot);
  if (variable === "script") return from(parentOf(file));
  if (variable === "skill") return from(skillFolder, parentOf(file));
  // Authors often count a path from the skill's folder, wherever it is written.
  const near = from(parentOf(file), skillFolder);
  if (path.startsWith(".")) return near;
  return [
    ...near,
    // A large skill has parts, each with its own references/ and scripts/.
    ...(skillFolder === undefined
      ? []
      : from(...[...ancestorsOf(file)].filter((above) => isWithin(above, skillFolder)))),
    ...(PLUGIN_FOLDER.test(path) ? from(pluginRoot) : []),
    ...(skillFolder ? from(...namesNearby.map((name) => joinPath(parentOf(skillFolder), name))) : []),
    ...from(sharedFolders.length > 0 ? "" : undefined).filter((whole) =>
      sharedFolders.some((folder) => isWithin(whole, folder)),
    ),
  ];
}

/** The same for a path as it stands in one of a release's files, own or shared. `file` and the answers start at the source. */
export function pathsMeantIn(release: Pick<Skill, "path" | "plugin">, file: string, written: string): string[] {
  const [prefix = ""] = LEADING_VARIABLE.exec(written) ?? [];
  const variable = variableIn(prefix);
  const path = variable ? written.slice(prefix.length) : written.replace(/^@(?=\.)/, "");
  const skillFolder = isWithin(file, release.path) ? release.path : undefined;
  // A release lists only what may be shared, so any folder of the source will do.
  return pathsMeantBy({ path, variable }, { file, skillFolder, pluginRoot: release.plugin?.path, sharedFolders: [""] });
}
