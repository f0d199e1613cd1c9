import { join } from "node:path";
import type { LockedSkill } from "../../../schema/lock.ts";
import { isExact, readCopy } from "./installed-copy.ts";
import { type Place, type Places, placesOf } from "./places.ts";
import { hasExactly } from "./plugin-folder.ts";

/** Whether each copy of a skill is exactly what its entry pins. */
export function isInPlace(places: Places, id: string, entry: LockedSkill): boolean {
  function isThere({ top, folder }: Place): boolean {
    try {
      if (top !== folder) return hasExactly(places.receipts.pluginFolder(top), id, entry);
      const copy = readCopy(folder);
      return copy !== undefined && isExact(copy, entry);
    } catch {
      // Another run may be swapping the folder as we read it.
      return false;
    }
  }
  return placesOf(places, id, entry).every(isThere);
}

/** The copies of a skill, if they are in place and have their receipts. Nothing is then left to write. */
export function settledPlacesOf(places: Places, id: string, entry: LockedSkill): Place[] | undefined {
  const { receipts } = places;
  const all = placesOf(places, id, entry);
  const hasReceipts = ({ home, top, folder, name }: Place) =>
    receipts.has(top, top === folder ? entry.files : {}) && receipts.hasEntry(join(home, name));
  return all.every(hasReceipts) && isInPlace(places, id, entry) ? all : undefined;
}
