import { existsSync } from "node:fs";
import type { LockedSkill } from "../../../schema/lock.ts";
import { LOCK_FILE } from "../../../schema/names.ts";
import { UserError } from "../../base/errors.ts";
import { agentNamed } from "../../model/agents.ts";
import { isInPlace } from "../disk/in-place.ts";
import { contentsOf } from "../disk/installed-copy.ts";
import type { Places } from "../disk/places.ts";
import { Receipts } from "../disk/receipts.ts";
import { loadScanner } from "../fetch/fetch-release.ts";
import { findLocked } from "../fetch/find-locked.ts";
import type { SourceOpener } from "../fetch/source-opener.ts";
import { checkAvailability, HAS_LEFT, hasLeft } from "../fetch/withdrawals.ts";
import { type ChangeOptions, withInstallState } from "../lock/install-state.ts";
import { readLock } from "../lock/lock-file.ts";
import type { Outcome } from "../outcome.ts";
import { type Destinations, withDestinations } from "../target.ts";
import { applyRequest, stillLocked } from "./apply.ts";
import { estimatedBytes, type Job, runJobs } from "./jobs.ts";
import { pruneDropped } from "./prune.ts";

/** Makes the folders match the lock. Agents or a folder named here get every locked skill too. */
export async function restoreSkills(opener: SourceOpener, options: ChangeOptions & { agents?: string[] }) {
  const { target, agents = [] } = options;
  if (!existsSync(target.lockFile)) {
    throw new UserError(
      `There is no ${target.lockFile} to restore from.`,
      "Name a skill: skillquay install ID --from SOURCE.",
    );
  }
  const { skills } = readLock(target.lockFile);
  // Naming a folder that the lock already has permits it, and does not add the other skills to it.
  const isKnown = (dir: string) => [...skills.values()].some(({ dirs }) => dirs?.includes(dir));
  const more = { agents, dirs: target.dir === undefined || isKnown(target.dir) ? [] : [target.dir] };

  const pruned: Outcome[] = await withInstallState(options, (state) => {
    for (const [key, followed] of state.catalogs) state.catalogs.set(key, withDestinations(followed, more));
    return pruneDropped(state, opener);
  });
  const addsFolders = agents.length > 0;
  const places = { target, receipts: new Receipts(target), addsFolders };
  const jobs = [...skills].map(([id, entry]) => restoreJob(opener, places, id, withDestinations(entry, more), more));
  return [...pruned, ...(await runJobs(jobs, { ...options, addsFolders }))];
}

function restoreJob(opener: SourceOpener, places: Places, id: string, entry: LockedSkill, more: Destinations): Job {
  const fetch: Job["fetch"] = async () => {
    const unknownAgents = entry.agents.filter((name) => !agentNamed(name));
    const warnings = unknownAgents.map(
      (name) => `${id} is not installed for "${name}", an agent that this Skillquay does not know.`,
    );
    if (entry.agents.length === unknownAgents.length && !entry.dirs?.length) {
      throw new UserError(
        `${id} has no known agent and no folder in ${LOCK_FILE}.`,
        "Pass --agent, or upgrade Skillquay.",
      );
    }
    const found = isInPlace(places, id, entry) ? undefined : await findLocked(opener, id, entry);
    // The version in the files counts, since a lock can be edited to hide it.
    const { notices, ...today } = await checkAvailability(opener, id, {
      ...entry,
      version: found?.skill.version ?? entry.version,
    });
    warnings.push(...today.warnings);
    if (found) {
      const { checkRelease } = await loadScanner();
      warnings.push(...found.warnings, ...checkRelease(found.catalog, { ...found.skill, id }, found.files));
    }
    return async (state) => {
      const locked = { ...stillLocked(state, id, entry.digest), ...(found && contentsOf(found.own)) };
      const request = { id, entry: withDestinations(locked, more), files: found?.files, warnings };
      const outcome = await applyRequest(state, request);
      // It is in place, but its catalog no longer gives it, so it is not up to date.
      return !found && notices.length > 0
        ? { ...outcome, status: "kept", reason: hasLeft(notices) ? HAS_LEFT : undefined }
        : outcome;
    };
  };
  return { id, bytes: estimatedBytes(entry), fetch };
}
