// A skill that has a folder to itself, which is replaced whole.
import { lstatSync } from "node:fs";
import { basename, dirname } from "node:path";
import { isWithin, joinPath } from "../../base/paths.ts";
import type { InstallState } from "../lock/install-state.ts";
import { isOurs, lossesIn, refusal } from "./edits.ts";
import { isExact, readCopy } from "./installed-copy.ts";
import type { Change, FolderRequest } from "./swap.ts";

export async function planOwnFolder(state: InstallState, folder: string, request: FolderRequest): Promise<Change> {
  const { before, after, edits } = request;
  const [name, copy] = [basename(folder), readCopy(folder)];
  const isInPlace = copy && after && isExact(copy, after);
  const edited = copy && !(isInPlace && before) && !isOurs(state, folder, copy, before) ? copy : undefined;
  if (edited && edits === undefined) throw refusal(state, folder, edited, before);
  const aside = edited && !isInPlace && edits === "set aside" ? { folder } : undefined;
  const files = (request.files ?? []).filter(({ path }) => !isWithin(path, ".."));
  return {
    home: dirname(folder),
    remove: after || !lstatSync(folder, { throwIfNoEntry: false }) ? [] : [name],
    write: after && !isInPlace ? [name] : [],
    files: after && !isInPlace ? files.map((file) => ({ ...file, path: joinPath(name, file.path) })) : [],
    losses: aside || isInPlace ? [] : await lossesIn(state, folder, { before, after, edited }),
    aside,
    prepare: () => after && state.receipts.add(folder, after.files),
    finish: () => state.receipts.keepOnly(folder, after?.files),
  };
}
