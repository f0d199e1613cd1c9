import type { LockedSkill } from "../../../schema/lock.ts";
import type { SourceOpener } from "../fetch/source-opener.ts";
import type { ChangeOptions } from "../lock/install-state.ts";
import { readLock } from "../lock/lock-file.ts";
import type { Outcome } from "../outcome.ts";
import { installJob } from "./install.ts";
import { originBeside } from "./requirements.ts";
import { runJobs } from "./run-jobs.ts";
import { skippedFor, unavailableIn } from "./skipped.ts";

/** Installs what a pack has gained, beside a member that is there. One that the user removed is not new. */
export async function installNewMembers(
  opener: SourceOpener,
  member: LockedSkill,
  options: ChangeOptions,
): Promise<Outcome[]> {
  // A source that fails is reported by the member's own update.
  const catalog = await opener.openLocked(member).catch(() => undefined);
  const pack = catalog?.manifest.packs.find(({ name }) => name === member.pack);
  if (!catalog || !pack) return [];

  const { skills, packs } = readLock(options.target.lockFile);
  const known = new Set([...skills.keys(), ...(packs.get(pack.name) ?? [])]);
  const destinations = { agents: member.agents, dirs: member.dirs };
  const jobs = pack.skills.flatMap((id) => {
    const skill = catalog.get(id);
    if (!skill || catalog.whyStale(id) || [id, ...(skill.formerIds ?? [])].some((name) => known.has(name))) return [];
    const lockedSource = originBeside(member, skill);
    const choice = { skill, pack: { name: pack.name, skills: [id] } };
    return installJob(catalog, choice, () => destinations, { ...options, sources: [], lockedSource });
  });
  const absent = unavailableIn(pack, catalog.manifest).filter(({ id }) => !known.has(id));
  return [...(await runJobs(jobs, options)), ...absent.map(skippedFor)];
}
