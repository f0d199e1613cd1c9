import { join } from "node:path";
import type { LockedSkill } from "../../../schema/lock.ts";
import { installedNameOf } from "../../../schema/names.ts";
import { agents } from "../../model/agents.ts";
import { explainUnavailable } from "../../model/resolve.ts";
import { planOwnFolder } from "../disk/own-folder.ts";
import { namesIn, type Place, placesOf, unlessRefused, usedFolders } from "../disk/places.ts";
import { planMember } from "../disk/plugin-folder.ts";
import { applyChanges, clearStaging } from "../disk/swap.ts";
import type { SourceOpener } from "../fetch/source-opener.ts";
import { withdrawalToday } from "../fetch/withdrawals.ts";
import type { InstallState } from "../lock/install-state.ts";
import { failure, type Outcome } from "../outcome.ts";
import { agentFolder, shownPath } from "../target.ts";

/** Removes what was installed here and has since left the lock, as a pull or a change of branch makes it. */
export async function pruneDropped(state: InstallState, opener: SourceOpener): Promise<Outcome[]> {
  const { target, skills, receipts, mutex } = state;
  const wanted = new Set<string>();
  for (const [id, entry] of skills) {
    const places = singly(entry).flatMap((one) => unlessRefused(() => placesOf(state, id, one)));
    for (const { top, folder } of places) wanted.add(top === folder ? top : `${top} ${id}`);
  }
  const usual = agents.flatMap((agent) => unlessRefused(() => [agentFolder(target, agent)]));
  const outcomes: Outcome[] = [];
  for (const home of new Set([...usual, ...usedFolders(state)])) {
    mutex?.assertHeld();
    if (mutex) clearStaging(target, home);
    for (const name of namesIn(home).filter((each) => receipts.hasAny(join(home, each)))) {
      const top = join(home, name);
      const members = receipts.has(top, {}) ? [...receipts.pluginFolder(top).members] : undefined;
      const copies = members?.map(([id, { folder }]) => ({ id, key: `${top} ${id}`, folder: join(top, folder) }));
      for (const { id, key, folder } of copies ?? [{ id: name, key: top, folder: top }]) {
        if (wanted.has(key)) continue;
        outcomes.push(await prune(state, opener, id, { home, top, folder }).catch((error) => failure(id, error)));
      }
    }
  }
  return outcomes;
}

async function prune(
  state: InstallState,
  opener: SourceOpener,
  id: string,
  { home, top, folder }: Pick<Place, "home" | "top" | "folder">,
): Promise<Outcome> {
  const { target, receipts, mutex } = state;
  const change = await (top === folder ? planOwnFolder : planMember)(state, top, { id, edits: "set aside" });
  const savedAs = join(home, installedNameOf(id, top !== folder));
  const saved = receipts.savedEntry(savedAs);
  const withdrawal = change.aside && saved ? await withdrawalToday(opener, saved.id, saved.entry) : undefined;
  const shown = shownPath(target, folder);
  const isKept = change.aside && !withdrawal;
  const warnings = isKept
    ? [`${shown} has left the lock but was edited, so it is now yours to keep or delete.`]
    : await applyChanges(state, [change]);
  mutex?.assertHeld();
  if (mutex && isKept) {
    if (top === folder) receipts.keepOnly(top, undefined);
    // The record stays, since it also keeps the folder from being published.
    else if (receipts.pluginFolder(top).members.delete(id)) receipts.pluginFolder(top).saveRecord(() => top);
  }
  // If it has only moved, the entry says which of a user's folders it goes to.
  if (mutex && !state.skills.get(saved?.id ?? id)?.agents.some((agent) => saved?.agents?.includes(agent)))
    receipts.dropEntry(savedAs);
  const reason = withdrawal && explainUnavailable(withdrawal);
  return {
    id,
    status: isKept ? "kept" : "removed",
    reason,
    folders: [shown],
    losses: isKept ? [] : change.losses,
    warnings,
  };
}

/** An entry for each destination, so that one which is refused does not hide the others. */
function singly(entry: LockedSkill): LockedSkill[] {
  return [
    ...entry.agents.map((name) => ({ ...entry, agents: [name], dirs: [] })),
    ...(entry.dirs ?? []).map((dir) => ({ ...entry, agents: [], dirs: [dir] })),
  ];
}
