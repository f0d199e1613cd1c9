import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { nameOf } from "../../../schema/names.ts";
import { agents } from "../../model/agents.ts";
import { readCopy } from "../disk/installed-copy.ts";
import { clearStaging, swapFolders } from "../disk/swap.ts";
import type { InstallState } from "../lock/install-state.ts";
import { failure, type Outcome } from "../outcome.ts";
import { type Destinations, shownPath, skillsFoldersOf, type Target } from "../target.ts";

/** Removes what was installed here and has since left the lock, as a pull or a change of branch makes it. */
export async function pruneDropped(state: InstallState): Promise<Outcome[]> {
  const { target, skills, receipts } = state;
  const wanted = new Set(
    [...skills].flatMap(([id, entry]) => permitted(target, entry).map((folder) => join(folder, nameOf(id)))),
  );
  const dirs = receipts.destinations().concat(target.dir ?? []);
  const outcomes: Outcome[] = [];
  for (const skillsFolder of permitted(target, { agents: agents.map(({ name }) => name), dirs }).filter(existsSync)) {
    await clearStaging(target, skillsFolder);
    for (const name of readdirSync(skillsFolder)) {
      const folder = join(skillsFolder, name);
      if (wanted.has(folder) || !receipts.hasAny(folder)) continue;
      outcomes.push(await prune(state, name, folder).catch((error: unknown) => failure(name, error)));
    }
  }
  return outcomes;
}

async function prune({ target, receipts }: InstallState, id: string, folder: string): Promise<Outcome> {
  const copy = await readCopy(folder);
  const isEdited = copy !== undefined && !receipts.has(folder, copy.textDigests);
  if (!isEdited) await swapFolders(target, { remove: [folder], write: [], files: [] });
  receipts.keepOnly(folder, undefined);
  const shown = shownPath(target, folder);
  const warnings = isEdited ? [`${shown} has left the lock but was edited, so it is now yours to keep or delete.`] : [];
  return { id, status: isEdited ? "kept" : "removed", folders: [shown], warnings };
}

/** Skips a destination that is refused, since the skill that asks for it reports that. */
function permitted(target: Target, destinations: Destinations): string[] {
  const singly = [
    ...destinations.agents.map((name) => ({ agents: [name] })),
    ...(destinations.dirs ?? []).map((dir) => ({ agents: [], dirs: [dir] })),
  ];
  const folders = singly.flatMap((location) => {
    try {
      return skillsFoldersOf(target, location);
    } catch {
      return [];
    }
  });
  return [...new Set(folders)];
}
