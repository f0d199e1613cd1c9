import { setImmediate } from "node:timers/promises";
import pMap from "p-map";
import type { LockedSkill } from "../../../schema/lock.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { groupBy, inBatches, totalSize } from "../../base/collections.ts";
import { UserError } from "../../base/errors.ts";
import type { Catalog } from "../../model/catalog.ts";
import { matchesDigest, pinOf } from "../../model/pins.ts";
import { isSameLabel } from "../../model/versions.ts";
import { suitedEntry } from "../connected/suited.ts";
import { inFreeFolder } from "../disk/layout.ts";
import { downloadsFrom } from "../fetch/downloads.ts";
import { fetchRelease } from "../fetch/fetch-release.ts";
import { type ChangeOptions, type InstallState, withInstallState } from "../lock/install-state.ts";
import { type LockedSource, provenanceOf, restoreWarnings } from "../lock/locked-source.ts";
import { failure, type Outcome } from "../outcome.ts";
import { type Destinations, withDestinations } from "../target.ts";
import { applyRequest } from "./apply.ts";

/** The work for one skill. Fetching comes first, so that no other run waits on our network. */
export interface Job {
  id: string;
  /** How much it will hold in memory, besides shared files. */
  bytes: number;
  /** Set if it is known beforehand, so that a whole batch can be read at once. */
  release?: { catalog: Catalog; skill: Skill };
  /** Gives the outcome itself when there is nothing to write. */
  fetch(): Promise<Finish | Outcome>;
}

export type Finish = (state: InstallState) => Promise<Outcome | Outcome[]>;

const FETCHES_AT_ONCE = 4;
/** A job counts as at least this size, so that the lock is saved and released every 256 skills at the latest. */
const MIN_BYTES = 64 * 1024;

export async function runJobs(jobs: readonly Job[], options: ChangeOptions): Promise<Outcome[]> {
  const outcomes: (Outcome | Outcome[])[] = [];
  for (const batch of inBatches(jobs, ({ bytes }) => Math.max(bytes, MIN_BYTES))) {
    options.onProgress?.("Installing", outcomes.length, jobs.length);
    const releases = batch.flatMap(({ release }) => release ?? []);
    for (const [catalog, group] of releases.length > 1 ? groupBy(releases, (each) => each.catalog) : [])
      await downloadsFrom(catalog).preload(group.map(({ skill }) => skill));
    const fetched = await pMap(batch, fetchOrFail, { concurrency: FETCHES_AT_ONCE });
    async function finishAll(state?: InstallState): Promise<void> {
      for (const { id, finish } of fetched) {
        if (typeof finish !== "function") outcomes.push(finish);
        else if (state) outcomes.push(await finish(state).catch((error: unknown) => failure(id, error)));
        options.onProgress?.("Installing", outcomes.length, jobs.length);
        // The mutex is kept by a timer.
        if (state) await setImmediate();
      }
    }
    await (fetched.some(({ finish }) => typeof finish === "function")
      ? withInstallState(options, finishAll)
      : finishAll());
  }
  return outcomes.flat();
}

async function fetchOrFail({ id, fetch }: Job) {
  return { id, finish: await fetch().catch((error: unknown) => () => Promise.reject(error)) };
}

/** A lock holds no sizes. This is several times the usual file, to keep a batch small. */
export const estimatedBytes = ({ files }: LockedSkill) => Object.keys(files).length * 128 * 1024;

/** A release to install. */
export interface Choice {
  skill: Skill;
  origin: LockedSource;
  /** Where it goes, besides where it is. */
  destinations: Destinations;
  /** Where it goes as well if it is not installed yet. */
  defaults?: Destinations;
  requested?: string;
  /** The pack that brings it, and the members that this counts as offered. */
  pack?: { name: string; skills: string[] };
  warnings?: string[];
}

export function installJob(catalog: Catalog, choice: Choice): Job {
  const { skill, origin, requested, pack } = choice;
  const { id } = skill;
  async function fetch(): Promise<Finish> {
    const { files, fields, mentions, warnings } = await fetchRelease(catalog, skill, requested);
    const fresh = { requested, ...origin, ...provenanceOf(catalog, skill), ...fields };
    return async (state) => {
      const isFormer = (former: string) => state.skills.get(former)?.source === origin.source;
      const formerId = state.skills.has(id) ? undefined : skill.formerIds?.find(isFormer);
      const before = state.skills.get(formerId ?? id);
      const kept = before && catalog.whyStale(id) ? keptAgainstCache(before, fresh) : {};
      const { agents, connected, dirs } = withDestinations(
        before ?? choice.defaults ?? { agents: [] },
        choice.destinations,
      );
      const merged = { ...before, ...fresh, ...kept, pack: pack?.name ?? before?.pack, agents, connected, dirs };
      const wanted = inFreeFolder(state.skills, formerId ?? id, merged);
      const { entry, reason } = await suitedEntry(state, { catalog, skill }, wanted, before);
      if (!entry && !before) return { id, status: "skipped", reason, folders: [], warnings: [] };
      if (!entry) return { ...(await applyRequest(state, { id: formerId ?? id, entry })), reason };
      warnings.push(...(choice.warnings ?? []));
      if (before && before.source !== origin.source)
        warnings.push(`${id} now comes from ${origin.source}, not ${before.source}.`);
      warnings.push(...restoreWarnings(state.target, entry));
      const outcome = await applyRequest(state, { id, formerId, entry, files, mentions, warnings });
      if (pack) state.packs.set(pack.name, [...new Set([...(state.packs.get(pack.name) ?? []), ...pack.skills])]);
      return { ...outcome, reason };
    };
  }
  return { id, bytes: totalSize(skill.files), release: { catalog, skill }, fetch };
}

/** A cached copy may be older than the lock, so it moves a locked skill only to a release that was asked for by name. */
function keptAgainstCache(
  locked: LockedSkill,
  fresh: Pick<LockedSkill, "digest" | "version" | "requested" | "source" | "shared">,
): Partial<LockedSkill> {
  const { version, requested, source } = fresh;
  const { commit, folder, path } = locked;
  if (pinOf(fresh) === pinOf(locked)) return source === locked.source ? { commit, folder, path } : {};
  if (requested && (isSameLabel(requested, version) || matchesDigest(fresh, requested))) return {};
  throw new UserError(
    "It stays as it is locked, since only a cached copy of its source is at hand, and that may be older.",
    "To put the locked release in place, run skillquay install without a skill.",
  );
}
