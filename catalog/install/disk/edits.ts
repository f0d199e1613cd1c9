// What becomes of the user's own files in a folder that is replaced or removed.
import { cpSync, existsSync, lstatSync, mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { SKILL_FILE } from "../../../schema/names.ts";
import { isInside, isLink } from "../../base/disk-paths.ts";
import { UserError } from "../../base/errors.ts";
import { move } from "../../base/staging.ts";
import { someOf } from "../../base/text.ts";
import type { InstallState } from "../lock/install-state.ts";
import { connectedTargetOf, shownPath, stateFolderOf } from "../target.ts";
import { type Contents, changesBetween, type InstalledCopy, pathsIn } from "./installed-copy.ts";
import { Receipts } from "./receipts.ts";

export const KEEP_OR_FORCE = "Move it away to keep it, or pass --force to discard it.";

interface Replacement {
  /** The release that the lock had. */
  before?: Contents;
  /** The release that takes the folder's place, if any. */
  after?: Contents;
  /** The copy in the folder, if it is not one that we installed. */
  edited?: InstalledCopy;
}

/**
 * A line for each of the user's files that is lost when a folder is replaced or removed. A dry run also lists every
 * other file that would be deleted, except those that an update lists as the difference between its releases.
 */
export async function lossesIn(
  { target, dryRun }: InstallState,
  folder: string,
  { before, after, edited }: Replacement,
): Promise<string[]> {
  const has = (release: Contents | undefined, path: string) =>
    release !== undefined && [path, path.normalize()].some((name) => Object.hasOwn(release.files, name));
  const differingFrom = (release?: Contents) =>
    new Set(edited ? changesBetween(release?.files ?? {}, edited.textDigests).map(({ path }) => path) : []);
  const [fromBefore, fromAfter] = [differingFrom(before), differingFrom(after)];

  return (await pathsIn(folder)).flatMap((path) => {
    const shown = shownPath(target, join(folder, path));
    const isEdit = fromBefore.has(path.normalize()) && fromAfter.has(path.normalize());
    if (has(after, path)) return isEdit ? `${dryRun ? "would overwrite" : "overwrote"} your ${shown}` : [];
    if (isEdit) return `${dryRun ? "would delete" : "deleted"} your ${shown}`;
    return dryRun && !(after && has(before, path)) ? `would delete ${shown}` : [];
  });
}

/**
 * Copies an edited copy of a withdrawn release to where no agent looks, and says where. The caller then removes the
 * original. It is not renamed, because an agent's folder can be on another disk.
 */
export function setAside({ target, mutex }: InstallState, folder: string, paths = ["."]): string {
  const store = join(stateFolderOf(target), "withdrawn");
  if (isLink(store))
    throw new UserError(`${store} is a link.`, "Remove it: Skillquay keeps a folder of its own there.");
  let kept = join(store, basename(folder));
  for (let count = 2; lstatSync(kept, { throwIfNoEntry: false }); count++)
    kept = join(store, `${basename(folder)}-${count}`);

  if (mutex) {
    mutex.assertHeld();
    mkdirSync(store, { recursive: true });
    for (const path of paths)
      cpSync(join(folder, path), join(kept, path), { recursive: true, preserveTimestamps: true });
    // With --dir, the store can be inside the folder that an agent scans.
    const entries = paths
      .map((path) => join(kept, path === "." ? SKILL_FILE : path))
      .filter((at) => basename(at) === SKILL_FILE);
    if (isInside(store, dirname(folder)) && !isLink(kept))
      for (const entry of entries.filter(existsSync)) move(entry, `${entry}.withdrawn`);
  }
  const verb = mutex ? "was moved" : "would be moved";
  return `${shownPath(target, folder)} has your edits, so it ${verb} to ${shownPath(target, kept)}.`;
}

/** A project's own lock may take the place of a connected copy. */
export function isOurs(state: InstallState, folder: string, copy: InstalledCopy, locked?: Contents): boolean {
  if (locked && changesBetween(locked.files, copy.textDigests).length === 0) return true;
  if (state.receipts.has(folder, copy.textDigests)) return true;
  return new Receipts(connectedTargetOf(state.target)).has(folder, copy.textDigests);
}

export function refusal(
  { target, receipts }: InstallState,
  folder: string,
  copy: InstalledCopy,
  locked?: Contents,
): UserError {
  const edits = locked && changesBetween(locked.files, copy.textDigests);
  const shown = shownPath(target, folder);
  if (isLink(folder)) return new UserError(`${shown} is a link that Skillquay did not make.`, KEEP_OR_FORCE);
  if (!edits && receipts.hasAny(folder))
    return new UserError(`${shown} was edited after it was installed.`, KEEP_OR_FORCE);
  if (!edits) return new UserError(`${shown} was not installed by Skillquay.`, KEEP_OR_FORCE);
  const named = edits.map(({ path, change }) => `${path} ${change}`);
  const cause = receipts.hasAny(folder) ? "was edited" : "was edited, or not installed by Skillquay";
  return new UserError(`${shown} ${cause} (against the lock: ${someOf(named)}).`, KEEP_OR_FORCE);
}
