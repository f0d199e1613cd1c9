import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { LockedSkill } from "../../../schema/lock.ts";
import { nameOf } from "../../../schema/names.ts";
import { agents } from "../../model/agents.ts";
import { explainUnavailable } from "../../model/resolve.ts";
import { readCopy } from "../disk/installed-copy.ts";
import { lossesIn } from "../disk/losses.ts";
import { setAside } from "../disk/set-aside.ts";
import { clearStaging, swapFolders } from "../disk/swap.ts";
import type { SourceOpener } from "../fetch/source-opener.ts";
import { isWithdrawal, noticesToday } from "../fetch/withdrawals.ts";
import type { InstallState } from "../lock/install-state.ts";
import { failure, type Outcome, type Success } from "../outcome.ts";
import { type Destinations, shownPath, skillsFoldersOf, type Target } from "../target.ts";

/** Removes what was installed here and has since left the lock, as a pull or a change of branch makes it. */
export async function pruneDropped(state: InstallState, opener: SourceOpener): Promise<Outcome[]> {
  const { target, skills, receipts } = state;
  const wanted = new Set(
    [...skills].flatMap(([id, entry]) => permitted(target, entry).map((folder) => join(folder, nameOf(id)))),
  );
  const dirs = receipts.destinations().concat(target.dir ?? []);
  const outcomes: Outcome[] = [];
  for (const skillsFolder of permitted(target, { agents: agents.map(({ name }) => name), dirs }).filter(existsSync)) {
    if (!state.dryRun) await clearStaging(target, skillsFolder);
    for (const name of readdirSync(skillsFolder)) {
      const folder = join(skillsFolder, name);
      if (wanted.has(folder) || !receipts.hasAny(folder)) continue;
      outcomes.push(await prune(state, opener, name, folder).catch((error: unknown) => failure(name, error)));
    }
  }
  return outcomes;
}

async function prune(state: InstallState, opener: SourceOpener, id: string, folder: string): Promise<Outcome> {
  const { target, receipts, dryRun } = state;
  const copy = await readCopy(folder);
  const isEdited = copy !== undefined && !receipts.has(folder, copy.textDigests);
  const saved = receipts.savedEntry(folder);
  const reason = isEdited && saved ? await whyWithdrawn(opener, saved.id, saved.entry) : undefined;
  const shown = shownPath(target, folder);
  const outcome: Success = { id, status: "removed", reason, folders: [shown], warnings: [] };

  if (reason) outcome.warnings.push(setAside(folder, state));
  else if (isEdited) {
    outcome.status = "kept";
    outcome.warnings.push(`${shown} has left the lock but was edited, so it is now yours to keep or delete.`);
  } else if (dryRun) outcome.losses = await lossesIn(state, folder, {});
  if (dryRun) return outcome;
  if (outcome.status === "removed") await swapFolders(target, { remove: [folder], write: [], files: [] });
  receipts.keepOnly(folder, undefined);
  return outcome;
}

async function whyWithdrawn(opener: SourceOpener, id: string, entry: LockedSkill): Promise<string | undefined> {
  const withdrawal = (await noticesToday(opener, id, entry))?.find(isWithdrawal);
  return withdrawal && explainUnavailable(withdrawal);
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
