import type { Config } from "../../schema/config.ts";
import type { Release, Skill } from "../../schema/manifest.ts";
import { nameOf } from "../../schema/names.ts";
import { groupBy, nonEmpty } from "../base/collections.ts";
import { shortHash } from "../base/digest.ts";
import type { PublishRules } from "../model/publishing/published.ts";
import { formerIdsOf } from "../model/renames.ts";
import type { PublishedTree } from "../read/publishing/published-tree.ts";
import { referenceSearchFor } from "../read/shared/references.ts";
import type { FileLocation } from "../tree/index.ts";
import { firstHistoryFinder } from "./first-history.ts";
import { type Descendant, PastRules } from "./past-rules.ts";
import { addPastSharedFiles, couldShare } from "./past-shared-files.ts";
import {
  type Checks,
  type PastRelease,
  type ReleaseReader,
  type ReleaseRequest,
  releaseReader,
} from "./read-releases.ts";
import { historiesIn, lineageOf, type SkillHistory } from "./skill-history.ts";
import type { CommitIndex, Timeline } from "./timeline.ts";

export interface Past {
  /** The same skills, with their dates and past releases. Hidden releases are still among them. */
  skills: Skill[];
  locators: [digest: string, FileLocation][];
}

export interface HistoryContext {
  timeline: Timeline;
  config: Config;
  rules: PublishRules;
  checks: Checks;
  /** The present tree. Without it, past releases get no plugin and no shared files. */
  published?: PublishedTree;
}

/** Whether a state that lasted until some time may be published. */
export type PublishedRange = (replacedAt: CommitIndex) => boolean;

interface Traced {
  skill: Skill;
  names: string[];
  lineage: SkillHistory[];
  descendant: Descendant;
}

const NO_PATHS = { markers: [], paths: [], related: [], defining: [] };

/** Dates each skill, and finds the last content of each version that it carried inside the published range. */
export async function findReleases(
  skills: readonly Skill[],
  context: HistoryContext,
  range?: PublishedRange,
): Promise<Past> {
  const { timeline, published } = context;
  const { traced, ended, read, pastRules } = await traceLineages(skills, context);
  const labelled = range ? await lastOfEachVersion(traced, range, timeline, read) : new Map<Skill, PastRelease[]>();
  const skillOf = new Map([...labelled].flatMap(([skill, releases]) => releases.map((past) => [past, skill] as const)));
  if (published) await addPastSharedFiles(skillOf, { ...context, published, pastRules });
  const firstHistoryOf = firstHistoryFinder(timeline, ended);

  const dated: Skill[] = [];
  for (const { skill, names, lineage } of traced) {
    const first = await firstHistoryOf(lineage, names);
    const commit = timeline.commits[first.firstCommit];
    dated.push({
      ...skill,
      ...(lineage[0] && !skill.uncommitted && stamp(timeline, lineage[0], timeline.now)),
      created: commit?.date,
      // With the file's own hash in it, nobody can guess from it what a draft's folder was called.
      uid:
        commit &&
        shortHash(
          [commit.hash, first.path, ...first.markers.map((path) => timeline.oidAt(path, first.firstCommit))].join(),
        ),
      releases: nonEmpty(labelled.get(skill)?.map((past) => toRelease(past, timeline))),
    });
  }
  return { skills: dated, locators: [...skillOf.keys()].flatMap((past) => past.locators) };
}

/** The skills, with every state that they have been in as a release, with a version or without, published or not. */
export async function findAllStates(skills: readonly Skill[], context: HistoryContext): Promise<Skill[]> {
  const { timeline, published } = context;
  const { traced, read, pastRules } = await traceLineages(skills, context);
  const requests = traced.flatMap(({ skill, lineage, descendant }) =>
    lineage.flatMap((history) =>
      timeline
        .timesOf([...history.paths, ...((published && skill.shared) || []).map(({ path }) => path)])
        .filter((time) => time >= history.firstCommit && time < history.endCommit)
        .map((time) => ({ history, time, descendant, complete: true, evenUnversioned: true })),
    ),
  );
  const states = groupBy(await read(requests), ({ descendant }) => descendant);
  const skillOf = traced.flatMap(
    ({ skill, descendant }) => states.get(descendant)?.map((past) => [past, skill] as const) ?? [],
  );
  if (published) await addPastSharedFiles(new Map(skillOf), { ...context, published, pastRules });
  const releasesOf = ({ descendant }: Traced) => states.get(descendant)?.map((past) => toRelease(past, timeline));
  return traced.map((each) => ({ ...each.skill, releases: releasesOf(each) }));
}

function toRelease({ release, history, time }: PastRelease, timeline: Timeline): Release {
  return { ...release, version: release.version ?? "", ...stamp(timeline, history, time) };
}

async function traceLineages(skills: readonly Skill[], { timeline, config, rules, checks }: HistoryContext) {
  const pastRules = await PastRules.read(timeline, rules);
  const references = referenceSearchFor(couldShare(config, timeline), checks.rules);
  const read = releaseReader(pastRules, { ...checks, references });
  const { now } = timeline;
  const presentPaths = new Set(skills.map(({ path }) => path));
  const histories = historiesIn(timeline);
  const isCurrent = ({ path, endCommit }: SkillHistory) => endCommit === now && presentPaths.has(path);
  const current = new Map(histories.filter(isCurrent).map((history) => [history.path, history]));
  // A history that the last commit still has can only be continued by a move that is not yet committed.
  const hasNewPaths = current.size < presentPaths.size;
  const over = histories.filter((history) => !isCurrent(history) && (history.endCommit < now || hasNewPaths));
  const ended = await read(over.map((history) => ({ history, time: history.endCommit - 1 })));
  const byName = groupBy(ended, ({ name }) => name);
  const formerIds = formerIdsOf(config);

  const traced = skills.map((skill): Traced => {
    const names = [skill.id, ...(formerIds.get(skill.id) ?? [])].map(nameOf);
    const namesakes = [...new Set(names)].flatMap((name) => byName.get(name) ?? []).map(({ history }) => history);
    const committed = current.get(skill.path);
    const history = committed ?? { path: skill.path, firstCommit: now, endCommit: now, ...NO_PATHS };
    const predecessors = namesakes.filter(({ endCommit }) => endCommit < now || !committed);
    const lineage = lineageOf(timeline, history, predecessors);
    const descendant = { paths: lineage.map(({ path }) => path), files: new Set(skill.files.map(({ path }) => path)) };
    return { skill, names, lineage, descendant };
  });
  return { traced, ended, read, pastRules };
}

/** Newest first. A version can change only when a defining file does, so only the states just before that are read. */
async function lastOfEachVersion(traced: Traced[], range: PublishedRange, timeline: Timeline, read: ReleaseReader) {
  const statesOf = (history: SkillHistory, { skill, descendant }: Traced): ReleaseRequest[] => {
    const changes = timeline
      .timesOf(history.defining)
      .filter((time) => time > history.firstCommit && time < history.endCommit);
    const ends = !skill.uncommitted && history.endCommit === timeline.now ? changes : [...changes, history.endCommit];
    return ends.filter(range).map((end) => ({ history, time: end - 1, descendant }));
  };
  const requests = traced.flatMap((each) => each.lineage.toReversed().flatMap((history) => statesOf(history, each)));
  const states = groupBy(await read(requests), ({ descendant }) => descendant);

  const chosen = traced.flatMap(({ skill, names, descendant }) => {
    const past = (states.get(descendant)?.toReversed() ?? []).filter(
      ({ name, release: { version } }) => names.includes(name) && version && version !== skill.version,
    );
    return [...groupBy(past, ({ release }) => release.version).values()].map(([last]) => last);
  });

  const reread = await read(chosen.filter(({ complete }) => !complete).map((past) => ({ ...past, complete: true })));
  const complete = groupBy([...chosen.filter((past) => past.complete), ...reread], ({ descendant }) => descendant);
  return new Map(
    traced.map(({ skill, names, descendant }) => {
      const own = complete.get(descendant)?.filter(({ name }) => names.includes(name)) ?? [];
      return [skill, own.sort((a, b) => b.time - a.time)];
    }),
  );
}

/** The commit that last changed a history's files, as of some time. */
function stamp(timeline: Timeline, history: SkillHistory, asOf: CommitIndex): Pick<Release, "commit" | "date"> {
  const commit = timeline.commits[timeline.timesOf(history.paths).findLast((time) => time <= asOf) ?? asOf];
  return { commit: commit?.hash, date: commit?.date };
}
