import { dirname, join } from "node:path";
import type { LockedSkill } from "../../../schema/lock.ts";
import type { SkillFile } from "../../../schema/manifest.ts";
import { nameOf } from "../../../schema/names.ts";
import { isLink } from "../../base/disk-paths.ts";
import { UserError } from "../../base/errors.ts";
import { someOf } from "../../base/text.ts";
import type { WithBytes } from "../../model/catalog.ts";
import { changesBetween, type InstalledCopy, isExact, readCopy } from "../disk/installed-copy.ts";
import { clearStaging, swapFolders } from "../disk/swap.ts";
import type { InstallState } from "../lock/install-state.ts";
import type { Success } from "../outcome.ts";
import { type Destinations, shownPath, skillsFoldersOf, type Target } from "../target.ts";

/** The state that one skill should end in. */
export interface InstallRequest {
  id: string;
  /** Undefined removes the skill. */
  entry: LockedSkill | undefined;
  /** Without them, folders can go or stay but none is written. */
  files?: readonly WithBytes<SkillFile>[];
  /** The id that the lock has for it, when it was renamed. */
  formerId?: string;
  warnings?: string[];
}

export function foldersOf(target: Target, id: string, destinations: Destinations | undefined): string[] {
  return destinations ? skillsFoldersOf(target, destinations).map((folder) => join(folder, nameOf(id))) : [];
}

/** Brings one skill's folders and its entry in the lock to the wanted state, or leaves both as they were. */
export async function applyRequest(state: InstallState, request: InstallRequest): Promise<Success> {
  const { target, skills, receipts } = state;
  const { id, entry, files, formerId, warnings = [] } = request;
  const before = skills.get(formerId ?? id);
  const held = foldersOf(target, formerId ?? id, before);
  const folders = foldersOf(target, id, entry);
  refuseNamesakes(state, request, folders);

  const remove = held.filter((folder) => !folders.includes(folder));
  for (const folder of remove) refuseUnlessOurs(state, folder, await readCopy(folder), before);
  const write: string[] = [];
  for (const folder of files ? folders : []) {
    const copy = await readCopy(folder);
    const isInPlace = copy && entry && isExact(copy, entry);
    const locked = held.includes(folder) ? before : undefined;
    if (!(isInPlace && locked)) refuseUnlessOurs(state, folder, copy, locked);
    if (!isInPlace) write.push(folder);
  }

  if (!state.dryRun) {
    if (entry) for (const folder of folders) receipts.add(folder, entry.files);
    for (const folder of [...remove, ...folders]) await clearStaging(target, dirname(folder));
    await swapFolders(target, { remove, write, files: files ?? [] });
    if (files) for (const folder of folders) receipts.keepOnly(folder, entry?.files);
    for (const folder of remove) receipts.keepOnly(folder, undefined);
  }
  skills.delete(formerId ?? id);
  if (entry) skills.set(id, entry);

  const isUpdate = before && (before.digest !== entry?.digest || formerId !== undefined);
  const status = isUpdate ? "updated" : write.length > 0 || !before ? "installed" : "unchanged";
  const shown = folders.map((folder) => shownPath(target, folder));
  return { id, status, before, after: entry, formerId, folders: shown, warnings };
}

/** `billing/deploy` and `vendor/deploy` are both installed as `deploy`. */
function refuseNamesakes({ target, skills }: InstallState, { id, formerId }: InstallRequest, folders: string[]): void {
  for (const [other, entry] of skills) {
    if (other === id || other === formerId || nameOf(other) !== nameOf(id)) continue;
    const taken = foldersOf(target, other, entry).find((folder) => folders.includes(folder));
    if (!taken) continue;
    throw new UserError(
      `${id} needs the folder ${shownPath(target, taken)}, which ${other} has.`,
      `Agents know a skill by its name alone: remove ${other} first, or give this one another --dir.`,
    );
  }
}

function refuseUnlessOurs(
  state: InstallState,
  folder: string,
  copy: InstalledCopy | undefined,
  locked?: LockedSkill,
): void {
  const { target, receipts, force } = state;
  if (!copy || force) return;
  const edits = locked && changesBetween(locked.files, copy.textDigests);
  if (edits?.length === 0 || receipts.has(folder, copy.textDigests)) return;

  const shown = shownPath(target, folder);
  const hint = "Move it away to keep it, or pass --force to discard it.";
  if (isLink(folder)) throw new UserError(`${shown} is a link that Skillquay did not make.`, hint);
  if (!edits && receipts.hasAny(folder)) throw new UserError(`${shown} was edited after it was installed.`, hint);
  if (!edits) throw new UserError(`${shown} was not installed by Skillquay.`, hint);
  const named = edits.map(({ path, change }) => `${path} ${change}`);
  const cause = receipts.hasAny(folder) ? "was edited" : "was edited, or not installed by Skillquay";
  throw new UserError(`${shown} ${cause} (against the lock: ${someOf(named)}).`, hint);
}

/** The entry as the lock has it now, unless another run has moved it elsewhere since `digests` were read. */
export function stillLocked({ skills }: InstallState, id: string, ...digests: string[]): LockedSkill {
  const entry = skills.get(id);
  if (entry && digests.includes(entry.digest)) return entry;
  throw new UserError(`${id} was changed by another run in the meantime.`, "Run this again.");
}
