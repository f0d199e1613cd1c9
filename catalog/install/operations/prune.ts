import { join } from "node:path";
import type { LockedSkill } from "../../../schema/lock.ts";
import { agents } from "../../model/agents.ts";
import { explainUnavailable } from "../../model/resolve.ts";
import { lossesIn, setAside } from "../disk/edits.ts";
import { readCopy } from "../disk/installed-copy.ts";
import { foldersOf, namesIn, unlessRefused, usedFolders } from "../disk/places.ts";
import { clearStaging, swapFolders } from "../disk/swap.ts";
import type { SourceOpener } from "../fetch/source-opener.ts";
import { withdrawalToday } from "../fetch/withdrawals.ts";
import type { InstallState } from "../lock/install-state.ts";
import { failure, type Outcome, type Success } from "../outcome.ts";
import { agentFolder, shownPath } from "../target.ts";

/** Removes what was installed here and has since left the lock, as a pull or a change of branch makes it. */
export async function pruneDropped(state: InstallState, opener: SourceOpener): Promise<Outcome[]> {
  const { target, skills, receipts, mutex } = state;
  const wanted = new Set(
    [...skills].flatMap(([id, entry]) =>
      singly(entry).flatMap((one) => unlessRefused(() => foldersOf(state, id, one))),
    ),
  );
  const usual = agents.flatMap((agent) => unlessRefused(() => [agentFolder(target, agent)]));
  const outcomes: Outcome[] = [];
  for (const skillsFolder of new Set([...usual, ...usedFolders(state)])) {
    mutex?.assertHeld();
    if (mutex) clearStaging(target, skillsFolder);
    for (const name of namesIn(skillsFolder)) {
      const folder = join(skillsFolder, name);
      if (wanted.has(folder) || !receipts.hasAny(folder)) continue;
      outcomes.push(await prune(state, opener, name, folder).catch((error: unknown) => failure(name, error)));
    }
  }
  return outcomes;
}

async function prune(state: InstallState, opener: SourceOpener, id: string, folder: string): Promise<Outcome> {
  const { target, receipts, mutex } = state;
  const copy = await readCopy(folder);
  const isEdited = copy !== undefined && !receipts.has(folder, copy.textDigests);
  const saved = receipts.savedEntry(folder);
  const withdrawal = isEdited && saved ? await withdrawalToday(opener, saved.id, saved.entry) : undefined;
  const reason = withdrawal && explainUnavailable(withdrawal);
  const shown = shownPath(target, folder);
  const outcome: Success = { id, status: "removed", reason, folders: [shown], warnings: [] };

  if (reason) outcome.warnings.push(setAside(folder, state));
  else if (isEdited) {
    outcome.status = "kept";
    outcome.warnings.push(`${shown} has left the lock but was edited, so it is now yours to keep or delete.`);
  } else if (!mutex) outcome.losses = await lossesIn(state, folder, {});
  if (!mutex) return outcome;
  mutex.assertHeld();
  if (outcome.status === "removed") await swapFolders(target, mutex, { remove: [folder], write: [], files: [] });
  receipts.keepOnly(folder, undefined);
  return outcome;
}

/** An entry for each destination, so that one which is refused does not hide the others. */
function singly(entry: LockedSkill): LockedSkill[] {
  return [
    ...entry.agents.map((name) => ({ ...entry, agents: [name], dirs: [] })),
    ...(entry.dirs ?? []).map((dir) => ({ ...entry, agents: [], dirs: [dir] })),
  ];
}
