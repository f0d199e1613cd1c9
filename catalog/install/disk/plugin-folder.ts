// Several skills lie in one plugin folder and need the same files there, so it is changed file by file.
import { lstatSync, readFileSync, rmdirSync } from "node:fs";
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
import { copyOf, isExact, isJunk, textDigestOf } from "./installed-copy.ts";
import { installedSharedOf, placedFilesOf, splitInstallPath } from "./layout.ts";
import { jsonOf, PLUGIN_FILE, type PluginFolder } from "./plugin-record.ts";
import type { Change, FolderRequest } from "./swap.ts";

/** Whether the folder has exactly what the entry pins. */
export function hasExactly(plugin: PluginFolder, id: string, entry: LockedSkill): boolean {
  const folder = folderOf(entry) ?? "";
  const own = copyOf(Object.keys(entry.files), (path) => plugin.fileAt(joinPath(folder, path).normalize()));
  return (
    plugin.members.get(id)?.folder === folder &&
    plugin.paths.has(PLUGIN_FILE) &&
    isExact(own, entry) &&
    [...installedSharedOf(entry)].every(([from, path]) => plugin.fileAt(path)?.digest === entry.shared?.[from])
  );
}

/** What it takes to put one skill into the folder, to update it there or to take it out. */
export function planMember(state: InstallState, top: string, request: FolderRequest): Change {
  const { id, formerId = id, before, after, edits } = request;
  const [plugin, name, home] = [state.receipts.pluginFolder(top), basename(top), dirname(top)];
  const old = plugin.members.get(formerId);
  const others = [...plugin.members].flatMap(([other, member]) => (other === id || other === formerId ? [] : member));
  const [oldFolder, folder] = [old?.folder ?? folderOf(before), folderOf(after)];
  const wanted = filesFor(after, request.files);
  const member = folder === undefined ? undefined : { folder, files: [...wanted.keys()].sort() };
  const folders = [...others.map((each) => each.folder), ...(member ? [member.folder] : [])];
  const manifest = folders.length > 0 ? manifestOf(name, folders) : undefined;
  // An edit to it is in the way only when it has to change.
  if (manifest && (plugin.digests.get(PLUGIN_FILE) !== manifest.digest || !plugin.paths.has(PLUGIN_FILE)))
    wanted.set(PLUGIN_FILE, manifest);

  const locked = before ? placedFilesOf(before) : new Map<string, string>();
  const had = new Set([...(old?.files ?? []), ...locked.keys(), ...(manifest ? [] : [PLUGIN_FILE])]);
  const wantedFolders = new Set([...new Set([...wanted.keys()].map(parentOf))].flatMap(withAncestors));
  const isIn = (path: string, own?: string) => own !== undefined && isWithin(path, own);
  const inner = others.map((each) => each.folder).filter((at) => isIn(at, oldFolder));
  const isForeign = plugin.paths.has(".") || (!plugin.hasRecord && !before && !state.receipts.has(top, {}));
  const isInTheWay = (path: string) =>
    wantedFolders.has(path) || (!wantedFolders.has(parentOf(path)) && withAncestors(path).some((at) => wanted.has(at)));
  function isAffected(path: string): boolean {
    if (isForeign || wanted.has(path) || isInTheWay(path) || (!manifest && isJunk(path))) return true;
    if (!had.has(path) && !isIn(path, oldFolder) && !isIn(path, folder)) return false;
    // The files of a withdrawn release go, whoever else names them.
    if (edits === "set aside" && before && isIn(path, oldFolder) && !inner.some((at) => isWithin(path, at)))
      return true;
    return !others.some(({ files }) => files.includes(path));
  }
  function isOurs(path: string): boolean {
    const [found, file] = [plugin.fileAt(path), wanted.get(path)];
    if (isForeign || !found?.digest) return false;
    const known = [plugin.digests.get(path), locked.get(path), file?.digest];
    if (known.includes(found.digest) || known.includes(found.textDigest)) return true;
    return path === PLUGIN_FILE ? isPlainManifest(join(top, path)) : found.textDigest === (file && textDigestOf(file));
  }
  const affected = [...plugin.paths].filter(isAffected).sort();
  const edited = affected.filter((path) => !isOurs(path) && !isJunk(path));
  const shown = (path: string) => shownPath(state.target, join(top, path));
  if (edited.length > 0 && edits === undefined) {
    const problem = isForeign ? "was not installed by Skillquay" : `was edited (${someOf(edited)})`;
    throw new UserError(`${shown("")} ${problem}.`, KEEP_OR_FORCE);
  }

  const stale = [...wanted].filter(([path, { digest, executable }]) => {
    const found = plugin.fileAt(path);
    return found?.digest !== digest || (process.platform !== "win32" && found.executable !== executable);
  });
  const isChanging = stale.length > 0 || !after;
  const remove = affected.filter((path) => !wanted.has(path) && (isChanging || !isJunk(path)));
  const onlyAdds =
    member && !old && remove.length === 0 && stale.every(([path]) => path === PLUGIN_FILE || !plugin.paths.has(path));
  const verbs = state.dryRun ? ["would overwrite", "would delete"] : ["overwrote", "deleted"];
  const lost =
    edits === "discard" ? edited.map((path) => `${verbs[wanted.has(path) ? 0 : 1]} your ${shown(path)}`) : [];
  const deleted = state.dryRun && !after ? remove.filter((path) => !edited.includes(path)) : [];
  return {
    home,
    remove: remove.map((path) => (path === "." ? name : joinPath(name, path))),
    write: [...new Set(stale.map(([path]) => firstMissing(home, joinPath(name, path))))],
    files: stale.map(([path, file]) => ({ ...file, path: joinPath(name, path) })),
    losses: [...lost, ...deleted.map((path) => `would delete ${shown(path)}`)],
    aside: edits === "set aside" && edited.length > 0 ? { folder: top, paths: affected } : undefined,
    // The receipt says that the folder is ours, and the record what is in it.
    prepare: () => after && state.receipts.add(top, {}),
    finish(stagingFolder) {
      const written = stale.map(
        ([path, { bytes, ...file }]) => [path, { ...file, textDigest: textDigestOf({ ...file, bytes }) }] as const,
      );
      plugin.noteChanges(new Map(written), remove);
      for (const path of wanted.keys()) plugin.digests.set(path, plugin.fileAt(path)?.textDigest ?? "");
      plugin.members.delete(formerId);
      if (member) plugin.members.set(id, member);
      // Saving it after each of many new skills is slow. After a kill, their files are known by their content.
      if (onlyAdds && plugin.hasRecord)
        return void state.atEnd.set(top, () => plugin.members.size > 0 && plugin.saveRecord(stagingFolder));
      if (manifest) plugin.saveRecord(stagingFolder);
      else plugin.removeRecord();
      for (const path of [...remove, PLUGIN_RECORD]) removeEmptyFolders(top, parentOf(path));
      if (!manifest) state.receipts.keepOnly(top, undefined);
    },
  };
}

const folderOf = (entry?: LockedSkill) => (entry?.installPath ? splitInstallPath(entry.installPath).folder : undefined);
const withAncestors = (path: string) => [path, ...ancestorsOf(path)];

function filesFor(entry: LockedSkill | undefined, files: FolderRequest["files"] = []) {
  const [folder = "", shared] = [folderOf(entry), installedSharedOf(entry ?? {})];
  const placed = new Map<string, WithBytes<SkillFile>>();
  for (const file of entry ? files : []) {
    const path = isWithin(file.path, "..") ? shared.get(file.path) : joinPath(folder, file.path).normalize();
    if (path !== undefined) placed.set(path, file);
  }
  return placed;
}

/** Claude Code finds `skills/NAME` by itself, and has to be told of any other folder. */
function manifestOf(name: string, folders: string[]): WithBytes<SkillFile> {
  const unusual = folders.filter((folder) => parentOf(folder) !== "skills").map((folder) => `./${folder}`);
  const bytes = Buffer.from(jsonOf({ name, skills: unusual.length > 0 ? unusual.sort() : undefined }));
  return { path: PLUGIN_FILE, ...contentOf(bytes), executable: false, bytes };
}

/** Whether it is one that `manifestOf` gives, for whichever skills. */
function isPlainManifest(file: string): boolean {
  const text = readFileSync(file, "utf8");
  const folders = Array.from(text.matchAll(/"\.\/(.+)"/g), ([, folder = ""]) => folder);
  return text === manifestOf(basename(dirname(dirname(file))), folders).bytes.toString();
}

/** The first part of a path that is not a folder yet. It is renamed into place whole, and no link is followed. */
function firstMissing(home: string, path: string): string {
  const folders = [...ancestorsOf(path)].reverse().slice(1);
  return folders.find((at) => !lstatSync(join(home, at), { throwIfNoEntry: false })?.isDirectory()) ?? path;
}

function removeEmptyFolders(top: string, folder: string): void {
  for (const above of withAncestors(folder)) {
    try {
      rmdirSync(join(top, above));
    } catch {
      // It is in use, or gone already.
    }
  }
}
