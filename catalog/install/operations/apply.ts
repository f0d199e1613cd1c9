import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { LockedSkill } from "../../../schema/lock.ts";
import type { SkillFile } from "../../../schema/manifest.ts";
import { nameOf } from "../../../schema/names.ts";
import { UserError } from "../../base/errors.ts";
import type { WithBytes } from "../../model/catalog.ts";
import { isOurs, lossesIn, refusal, setAside } from "../disk/edits.ts";
import { type InstalledCopy, isExact, readCopy } from "../disk/installed-copy.ts";
import { foldersOf, placesOf, usedFolders } from "../disk/places.ts";
import { clearStaging, swapFolders } from "../disk/swap.ts";
import { newCapabilities } from "../fetch/fetch-release.ts";
import type { InstallState } from "../lock/install-state.ts";
import { type Success, sharedChanges } from "../outcome.ts";
import { shownPath } from "../target.ts";

/** The state that one skill should end in. */
export interface InstallRequest {
  id: string;
  /** Undefined removes the skill. */
  entry: LockedSkill | undefined;
  /** Without them, folders can go or stay but none is written. */
  files?: readonly WithBytes<SkillFile>[];
  /** The id that the lock has for it, when it was renamed. */
  formerId?: string;
  /** The installed release was withdrawn, so an edited copy is set aside: it must neither stay nor be lost. */
  isWithdrawn?: boolean;
  /** It is taken from some of its agents, so the folders to report are those that go. */
  isRemoval?: boolean;
  warnings?: string[];
}

/** Brings one skill's folders and its entry in the lock to the wanted state, or leaves both as they were. */
export async function applyRequest(state: InstallState, request: InstallRequest): Promise<Success> {
  const { target, skills, receipts, mutex } = state;
  const { id, entry, files, formerId, isWithdrawn, warnings = [] } = request;
  const before = skills.get(formerId ?? id);
  const held = heldFolders(state, formerId ?? id, before, !entry || isWithdrawn);
  const places = placesOf(state, id, entry, formerId);
  const folders = [...places.keys()];
  refuseNamesakes(state, request, folders);

  const remove = held.filter((folder) => !folders.includes(folder));
  const write: string[] = [];
  const found = new Set<string>();
  const edited = new Map<string, InstalledCopy>();
  for (const folder of [...remove, ...(files ? folders : [])]) {
    const copy = await readCopy(folder);
    if (copy) found.add(folder);
    const locked = held.includes(folder) ? before : undefined;
    const isInPlace = copy && entry && folders.includes(folder) && isExact(copy, entry);
    if (!isInPlace && folders.includes(folder)) write.push(folder);
    if (!copy || (isInPlace && locked) || isOurs(state, folder, copy, locked)) continue;
    if (!state.force && !(isWithdrawn && locked)) throw refusal(state, folder, copy, locked);
    edited.set(folder, copy);
  }

  const losses: string[] = [];
  for (const folder of [...remove, ...write]) {
    const copy = edited.get(folder);
    if (copy && isWithdrawn && held.includes(folder)) warnings.push(setAside(folder, state));
    else losses.push(...(await lossesIn(state, folder, { before, after: files && entry, edited: copy })));
  }

  const capabilities = files && write.length > 0 ? await newCapabilities(files, held) : [];

  if (mutex) {
    mutex.assertHeld();
    if (entry) for (const folder of folders) receipts.add(folder, entry.files);
    for (const folder of [...remove, ...folders]) clearStaging(target, dirname(folder));
    await swapFolders(target, mutex, { remove, write, files: files ?? [] });
    if (files) for (const folder of folders) receipts.keepOnly(folder, entry?.files);
    if (entry) for (const [folder, agents] of places) receipts.saveEntry(folder, { id, entry, agents });
    for (const folder of remove) receipts.keepOnly(folder, undefined);
  }
  skills.delete(formerId ?? id);
  if (entry) skills.set(id, entry);

  const isUpdate =
    before && (before.digest !== entry?.digest || formerId !== undefined || sharedChanges(before, entry).length > 0);
  const status = !entry ? "removed" : isUpdate ? "updated" : write.length > 0 || !before ? "installed" : "unchanged";
  const gone = remove.filter((folder) => found.has(folder));
  const shown = (entry && !request.isRemoval ? folders : gone).map((folder) => shownPath(target, folder));
  return { id, status, before, after: entry, formerId, folders: shown, losses, capabilities, warnings };
}

/** The folders that have the skill now. With `isThorough`, also those that the lock no longer leads to. */
export function heldFolders(state: InstallState, id: string, entry: LockedSkill | undefined, isThorough = false) {
  const used = entry && isThorough ? usedFolders(state).map((folder) => join(folder, nameOf(id))) : [];
  const strays = used.filter((folder) => existsSync(folder) && state.receipts.savedEntry(folder)?.id === id);
  return [...new Set([...foldersOf({ ...state, addsFolders: false }, id, entry), ...strays])];
}

/** `billing/deploy` and `vendor/deploy` are both installed as `deploy`. */
function refuseNamesakes(state: InstallState, { id, formerId }: InstallRequest, folders: string[]): void {
  const { target, skills } = state;
  const name = nameOf(id);
  for (const [other, entry] of skills) {
    if (!other.endsWith(name) || nameOf(other) !== name || other === id || other === formerId) continue;
    const taken = heldFolders(state, other, entry).find((folder) => folders.includes(folder));
    if (!taken) continue;
    throw new UserError(
      `${id} needs the folder ${shownPath(target, taken)}, which ${other} has.`,
      `Agents know a skill by its name alone: remove ${other} first, or give this one another --dir.`,
    );
  }
}

/** The entry as the lock has it now, unless another run has moved it elsewhere since `digests` were read. */
export function stillLocked({ skills }: InstallState, id: string, ...digests: string[]): LockedSkill {
  const entry = skills.get(id);
  if (entry && digests.includes(entry.digest)) return entry;
  throw new UserError(`${id} was changed by another run in the meantime.`, "Run this again.");
}
