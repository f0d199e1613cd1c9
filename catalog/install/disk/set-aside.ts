import { cpSync, existsSync, lstatSync, mkdirSync, renameSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { SKILL_FILE } from "../../../schema/names.ts";
import { isInside, isLink } from "../../base/disk-paths.ts";
import { UserError } from "../../base/errors.ts";
import type { Mutex } from "../../base/folder-mutex.ts";
import { shownPath, stateFolderOf, type Target } from "../target.ts";

/**
 * Copies an edited copy of a withdrawn release to where no agent looks, and says where. The caller then removes the
 * original. It is not renamed, because an agent's folder can be on another disk.
 */
export function setAside(folder: string, { target, mutex }: { target: Target; mutex?: Mutex }): string {
  const store = join(stateFolderOf(target), "withdrawn");
  if (isLink(store))
    throw new UserError(`${store} is a link.`, "Remove it: Skillquay keeps a folder of its own there.");
  let kept = join(store, basename(folder));
  for (let count = 2; lstatSync(kept, { throwIfNoEntry: false }); count++)
    kept = join(store, `${basename(folder)}-${count}`);

  if (mutex) {
    mutex.assertHeld();
    mkdirSync(store, { recursive: true });
    cpSync(folder, kept, { recursive: true, preserveTimestamps: true });
    // With --dir, the store can be inside the folder that an agent scans.
    const entry = join(kept, SKILL_FILE);
    if (isInside(store, dirname(folder)) && !isLink(kept) && existsSync(entry)) renameSync(entry, `${entry}.withdrawn`);
  }
  const verb = mutex ? "was moved" : "would be moved";
  return `${shownPath(target, folder)} has your edits, so it ${verb} to ${shownPath(target, kept)}.`;
}
