// Several skills lie in one plugin folder and need the same files there, so it is changed file by file.
import { lstatSync, rmdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { LockedSkill } from "../../../schema/lock.ts";
import type { SkillFile } from "../../../schema/manifest.ts";
import { PLUGIN_RECORD } from "../../../schema/names.ts";
import { contentOf } from "../../base/digest.ts";
import { UserError } from "../../base/errors.ts";
import { ancestorsOf, isWithin, joinPath, parentOf } from "../../base/paths.ts";
import { someOf } from "../../base/text.ts";
import type { WithBytes } from "../../model/catalog.ts";
import type { InstallState } from "../lock/install-state.ts";
import { shownPath } from "../target.ts";
import { KEEP_OR_FORCE } from "./edits.ts";
import { isExact, isJunk, pathsIn, readFiles, textDigestOf } from "./installed-copy.ts";
import { installedSharedOf, placedFilesOf, splitInstallPath } from "./layout.ts";
import { jsonOf, PLUGIN_FILE, recordIn, saveRecord } from "./plugin-record.ts";
import type { Change, FolderRequest } from "./swap.ts";

/** Whether the folder has exactly what the entry pins. */
export async function hasExactly(pluginFolder: string, id: string, entry: LockedSkill): Promise<boolean> {
  const { folder } = splitInstallPath(entry.installPath ?? "");
  const isListed = recordIn(pluginFolder)?.skills[id]?.folder === folder;
  const own = await readFiles(join(pluginFolder, folder), Object.keys(entry.files));
  const shared = await readFiles(join(pluginFolder, folder), [...installedSharedOf(entry).keys()]);
  const digests = new Map(shared.files.map(({ path, digest }) => [path, digest]));
  const hasShared = [...installedSharedOf(entry).keys()].every((path) => digests.get(path) === entry.shared?.[path]);
  return isListed && hasShared && isExact(own, entry) && lstatSync(join(pluginFolder, PLUGIN_FILE)).isFile();
}

/** What it takes to put one skill into the folder, to update it there or to take it out. */
export async function planMember(state: InstallState, pluginFolder: string, request: FolderRequest): Promise<Change> {
  const { id, formerId = id, before, after, edits } = request;
  const found = recordIn(pluginFolder);
  const old = found?.skills[formerId];
  const others = Object.entries(found?.skills ?? {}).filter(([other]) => other !== id && other !== formerId);
  const [oldFolder, folder] = [old?.folder ?? folderOf(before), folderOf(after)];
  const wanted = filesFor(after, request.files);
  const members =
    folder === undefined ? others : [...others, [id, { folder, files: [...wanted.keys()].sort() }] as const];
  const digests = new Map(Object.entries(found?.digests ?? {}));
  const manifest =
    members.length > 0 &&
    manifestOf(
      basename(pluginFolder),
      members.map(([, each]) => each.folder),
    );
  const onDisk = (await pathsIn(pluginFolder)).map((path) => path.normalize()).filter((path) => path !== PLUGIN_RECORD);
  // An edit to it is in the way only when it has to change.
  const isManifestDue = manifest && (digests.get(PLUGIN_FILE) !== manifest.digest || !onDisk.includes(PLUGIN_FILE));
  if (isManifestDue) wanted.set(PLUGIN_FILE, manifest);

  const locked = before ? placedFilesOf(before) : new Map<string, string>();
  const had = new Set([...(old?.files ?? []), ...locked.keys(), ...(manifest ? [] : [PLUGIN_FILE])]);
  const neededByOthers = new Set(others.flatMap(([, { files }]) => files));
  const wantedFolders = new Set([...wanted.keys()].flatMap((path) => [...ancestorsOf(path)]));
  const isIn = (path: string, own?: string) => own !== undefined && isWithin(path, own);
  const inner = others.map(([, each]) => each.folder).filter((at) => isIn(at, oldFolder));
  const isForeign = onDisk[0] === "." || (!found && !before && !state.receipts.has(pluginFolder, {}));
  const isInTheWay = (path: string) => wantedFolders.has(path) || [...ancestorsOf(path)].some((at) => wanted.has(at));
  function isAffected(path: string): boolean {
    if (isForeign || wanted.has(path) || isInTheWay(path)) return true;
    // The files of a withdrawn release go, whoever else names them.
    if (neededByOthers.has(path))
      return (
        edits === "set aside" &&
        before !== undefined &&
        isIn(path, oldFolder) &&
        !inner.some((at) => isWithin(path, at))
      );
    return had.has(path) || isIn(path, oldFolder) || isIn(path, folder);
  }
  const affected = onDisk.filter(isAffected);
  const copy = await readFiles(pluginFolder, affected);
  const present = new Map(copy.files.map((file) => [file.path, file]));
  const isOurs = (path: string) => {
    const bytes = wanted.get(path)?.bytes;
    const known = [digests.get(path), locked.get(path), bytes && textDigestOf(bytes)];
    return (
      !isForeign && [copy.textDigests[path], present.get(path)?.digest].some((each) => each && known.includes(each))
    );
  };
  const edited = affected.filter((path) => !isJunk(path) && !isOurs(path));
  const shown = (path: string) => shownPath(state.target, join(pluginFolder, path));
  if (edited.length > 0 && edits === undefined) {
    const problem = isForeign ? "was not installed by Skillquay" : `was edited (${someOf(edited)})`;
    throw new UserError(`${shown("")} ${problem}.`, KEEP_OR_FORCE);
  }

  const isSame = ({ digest, executable }: SkillFile, path: string) =>
    present.get(path)?.digest === digest &&
    (process.platform === "win32" || present.get(path)?.executable === executable);
  const stale = [...wanted].filter(([path, file]) => !isSame(file, path));
  const isChanging = stale.length > 0 || !after;
  const remove = affected.filter((path) => !wanted.has(path) && (isChanging || !isJunk(path)));
  const name = basename(pluginFolder);
  const verbs = state.dryRun ? ["would overwrite", "would delete"] : ["overwrote", "deleted"];
  const lost =
    edits === "discard" ? edited.map((path) => `${verbs[wanted.has(path) ? 0 : 1]} your ${shown(path)}`) : [];
  const deleted = state.dryRun && !after ? remove.filter((path) => !edited.includes(path)) : [];
  for (const [path, { bytes }] of wanted) digests.set(path, textDigestOf(bytes));
  return {
    home: dirname(pluginFolder),
    remove: remove.map((path) => (path === "." ? name : joinPath(name, path))),
    write: [...new Set(stale.map(([path]) => firstMissing(dirname(pluginFolder), joinPath(name, path))))],
    files: stale.map(([path, file]) => ({ ...file, path: joinPath(name, path) })),
    losses: [...lost, ...deleted.map((path) => `would delete ${shown(path)}`)],
    aside: edits === "set aside" && edited.length > 0 ? { folder: pluginFolder, paths: affected } : undefined,
    // The receipt says that the folder is ours, and the record what is in it.
    prepare: () => after && state.receipts.add(pluginFolder, {}),
    finish(stagingFolder) {
      if (members.length > 0 || found) saveRecord(pluginFolder, Object.fromEntries(members), digests, stagingFolder);
      for (const path of [...remove, PLUGIN_RECORD]) removeEmptyFolders(pluginFolder, parentOf(path));
      if (members.length === 0) state.receipts.keepOnly(pluginFolder, undefined);
    },
  };
}

const folderOf = (entry?: LockedSkill) => (entry?.installPath ? splitInstallPath(entry.installPath).folder : undefined);

function filesFor(entry: LockedSkill | undefined, files: FolderRequest["files"] = []) {
  const [folder = "", shared] = [folderOf(entry), installedSharedOf(entry ?? {})];
  const placed = (entry ? files : []).flatMap((file) => {
    const path = isWithin(file.path, "..") ? shared.get(file.path) : joinPath(folder, file.path);
    return path === undefined ? [] : [[path.normalize(), file] as const];
  });
  return new Map(placed);
}

/** Claude Code finds `skills/NAME` by itself, and has to be told of any other folder. */
function manifestOf(name: string, folders: string[]): WithBytes<SkillFile> {
  const unusual = folders.filter((folder) => parentOf(folder) !== "skills").map((folder) => `./${folder}`);
  const bytes = Buffer.from(jsonOf({ name, skills: unusual.length > 0 ? unusual.sort() : undefined }));
  return { path: PLUGIN_FILE, ...contentOf(bytes), executable: false, bytes };
}

/** The first part of a path that is not a folder yet. It is renamed into place whole, and no link is followed. */
function firstMissing(home: string, path: string): string {
  const folders = [...ancestorsOf(path)].reverse().slice(1);
  return folders.find((at) => !lstatSync(join(home, at), { throwIfNoEntry: false })?.isDirectory()) ?? path;
}

function removeEmptyFolders(top: string, folder: string): void {
  for (const above of ancestorsOf(joinPath(folder, "_"))) {
    try {
      rmdirSync(join(top, above));
    } catch {
      // It is in use, or gone already.
    }
  }
}
