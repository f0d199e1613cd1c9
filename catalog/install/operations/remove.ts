import type { LockedSkill } from "../../../schema/lock.ts";
import { UserError } from "../../base/errors.ts";
import { someOf } from "../../base/text.ts";
import { placesOf } from "../disk/places.ts";
import { type ChangeOptions, type InstallState, withInstallState } from "../lock/install-state.ts";
import { catalogKey, readLock } from "../lock/lock-file.ts";
import { selectLocked } from "../lock/select.ts";
import type { Outcome } from "../outcome.ts";
import { type Destinations, shownPath, withoutAgents } from "../target.ts";
import { applyRequest, stillLocked } from "./apply.ts";
import { runJobs } from "./jobs.ts";

/** With `agents`, or a target that names a folder, skills are removed only from there. */
type RemoveOptions = ChangeOptions & { agents?: string[] };

export async function removeSkills(references: readonly string[], options: RemoveOptions): Promise<Outcome[]> {
  const { skills } = readLock(options.target.lockFile);
  const { selected, failures } = selectLocked(skills, references);
  const staying = [...skills].filter(([id, { requires }]) => requires && !selected.has(id));
  const jobs = [...selected].map(([id, { digest }]) => {
    const finish = async (state: InstallState) => remove(state, id, stillLocked(state, id, digest), staying, options);
    return { id, bytes: 0, fetch: async () => finish };
  });
  return [...(await runJobs(jobs, options)), ...failures];
}

/** Removes every skill, and stops following catalogs. */
export async function removeAll(options: RemoveOptions): Promise<Outcome[]> {
  const { skills, catalogs } = readLock(options.target.lockFile);
  if (catalogs.size > 0) {
    await withInstallState(options, async (state) => {
      for (const [key, followed] of state.catalogs) {
        const rest = remainder(followed, options);
        if (rest) state.catalogs.set(key, rest);
        else state.catalogs.delete(key);
      }
    });
  }
  const ids = [...skills].flatMap(([id, entry]) => (isAffected(entry, options) ? id : []));
  return removeSkills(ids, options);
}

async function remove(
  state: InstallState,
  id: string,
  before: LockedSkill,
  others: [string, LockedSkill][],
  options: RemoveOptions,
): Promise<Outcome> {
  const { target, catalogs } = state;
  if (!isAffected(before, options)) {
    throw new UserError(`${id} is not installed there.`, `The lock has it for: ${listed(before).join(", ")}.`);
  }
  const entry = remainder(before, options);
  const hadFolders = placesOf(state, id, before).length;
  const outcome = await applyRequest(state, { id, entry, isRemoval: true });
  const followed = catalogs.get(catalogKey(before));
  if (followed && !entry) followed.except = [...(followed.except ?? []), id];
  const staying = placesOf(state, id, entry).map(({ folder }) => shownPath(target, folder));
  const warnings =
    hadFolders === staying.length && entry
      ? staying.map((folder) => `${folder} stays, since another agent uses it.`)
      : [];
  const left = others.flatMap(([by, { requires = {} }]) => (Object.hasOwn(requires, id) ? by : []));
  if (!entry && left.length > 0)
    warnings.push(`${id} is required by ${someOf(left)}, so the next update installs it again.`);
  return { ...outcome, status: "removed", warnings };
}

/** The entry without the destinations that are named. Undefined when none is named, or none is left. */
function remainder<Entry extends Destinations>(
  entry: Entry,
  { agents = [], target }: RemoveOptions,
): Entry | undefined {
  if (agents.length === 0 && target.dir === undefined) return undefined;
  return withoutAgents({ ...entry, dirs: entry.dirs?.filter((dir) => dir !== target.dir) }, agents);
}

function isAffected(entry: Destinations, options: RemoveOptions): boolean {
  const rest = remainder(entry, options);
  return !rest || listed(rest).length < listed(entry).length;
}

const listed = ({ agents, dirs = [] }: Destinations) => [...agents, ...dirs];
