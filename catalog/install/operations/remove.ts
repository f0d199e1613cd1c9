import type { LockedSkill } from "../../../schema/lock.ts";
import { UserError } from "../../base/errors.ts";
import type { ChangeOptions, InstallState } from "../lock/install-state.ts";
import { readLock } from "../lock/lock-file.ts";
import { selectLocked } from "../lock/select.ts";
import type { Outcome } from "../outcome.ts";
import { shownPath } from "../target.ts";
import { applyRequest, foldersOf, stillLocked } from "./apply.ts";
import { runJobs } from "./run-jobs.ts";

/** Removes skills everywhere, or only for the agents and the folder that are named. */
export async function removeSkills(references: readonly string[], options: ChangeOptions & { agents?: string[] }) {
  const { selected, failures } = selectLocked(readLock(options.target.lockFile).skills, references);
  const jobs = [...selected].map(([id, { digest }]) => {
    const finish = async (state: InstallState) =>
      remove(state, id, stillLocked(state, id, digest), options.agents ?? []);
    return { id, bytes: 0, fetch: async () => finish };
  });
  return [...(await runJobs(jobs, options)), ...failures];
}

async function remove(state: InstallState, id: string, before: LockedSkill, agents: string[]): Promise<Outcome> {
  const { target } = state;
  const entry = remainder(id, before, agents, target.dir);
  const staying = foldersOf(target, id, entry);
  const gone = foldersOf(target, id, before).filter((folder) => !staying.includes(folder));
  const { folders } = await applyRequest(state, { id, entry });
  const warnings = entry && gone.length === 0 ? [`${folders.join(", ")} stays, since another agent uses it.`] : [];
  return {
    id,
    status: "removed",
    before,
    after: entry,
    folders: gone.map((path) => shownPath(target, path)),
    warnings,
  };
}

function remainder(id: string, entry: LockedSkill, named: string[], namedDir?: string): LockedSkill | undefined {
  if (named.length === 0 && namedDir === undefined) return undefined;
  const agents = entry.agents.filter((agent) => !named.includes(agent));
  const dirs = entry.dirs?.filter((dir) => dir !== namedDir) ?? [];
  const destinations = [...entry.agents, ...(entry.dirs ?? [])];
  if (agents.length + dirs.length === destinations.length) {
    throw new UserError(`${id} is not installed there.`, `The lock has it for: ${destinations.join(", ")}.`);
  }
  return agents.length + dirs.length > 0 ? { ...entry, agents, dirs } : undefined;
}
