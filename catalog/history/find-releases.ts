import type { Config } from "../../schema/config.ts";
import type { Release, Skill, Unavailable } from "../../schema/manifest.ts";
import { nameOf } from "../../schema/names.ts";
import { groupBy } from "../base/collections.ts";
import type { GitLocation } from "../git/location.ts";
import { formerIdsOf } from "../model/apply-config.ts";
import { isWithholding } from "../model/finding.ts";
import { withheldEntry } from "../model/withheld.ts";
import type { FileLocation } from "../tree/tree.ts";
import type { PublishedRange } from "./published-range.ts";
import { type Checks, type PastRelease, ReleaseReader, type ReleaseRequest } from "./read-releases.ts";
import { historiesIn, lineageOf, type SkillHistory } from "./skill-history.ts";
import type { CommitIndex, Timeline } from "./timeline.ts";

export interface Past {
  /** The same skills, with their dates and past releases. */
  skills: Skill[];
  /** Past releases with a safety error. */
  withheld: Unavailable[];
  locators: [digest: string, FileLocation][];
}

interface Traced {
  skill: Skill;
  names: string[];
  lineage: SkillHistory[];
}

/** Dates each skill, and finds the last content of each label that it carried inside the window. */
export async function findReleases(
  skills: readonly Skill[],
  context: { git: GitLocation; config: Config; checks: Checks; timeline: Timeline; window?: PublishedRange },
): Promise<Past> {
  const { git, config, checks, timeline, window } = context;
  const reader = await ReleaseReader.create(timeline, git.repository, config, checks);
  const traced = await traceLineages(skills, config, timeline, reader);
  const labelled = window ? await lastOfEachLabel(traced, window, timeline, reader) : new Map<Skill, PastRelease[]>();

  const past: Past = { skills: [], withheld: [], locators: [] };
  for (const { skill, lineage } of traced) {
    const releases: Release[] = [];
    for (const release of labelled.get(skill) ?? []) {
      const { history, time, description, version = "", digest, entry, files, findings } = release;
      if (findings.some(isWithholding)) {
        past.withheld.push({ ...withheldEntry({ id: skill.id, findings }), version });
      } else {
        releases.push({
          description,
          version,
          digest,
          entry,
          files,
          path: history.path,
          ...stamp(timeline, history, time),
        });
        past.locators.push(...release.locators);
      }
    }
    past.skills.push({
      ...skill,
      ...(lineage[0] && !skill.uncommitted && stamp(timeline, lineage[0], timeline.now)),
      created: timeline.commits[lineage.at(-1)?.firstCommit ?? timeline.now]?.date,
      releases: releases.length > 0 ? releases : undefined,
    });
  }
  return past;
}

async function traceLineages(skills: readonly Skill[], config: Config, timeline: Timeline, reader: ReleaseReader) {
  const { now } = timeline;
  const presentPaths = new Set(skills.map(({ path }) => path));
  const histories = historiesIn(timeline);
  const isCurrent = ({ path, endCommit }: SkillHistory) => endCommit === now && presentPaths.has(path);
  const current = new Map(histories.filter(isCurrent).map((history) => [history.path, history]));
  // A history that the last commit still has can only be continued by a move that is not yet committed.
  const hasNewPaths = current.size < presentPaths.size;
  const over = histories.filter((history) => !isCurrent(history) && (history.endCommit < now || hasNewPaths));
  const lastReleases = await reader.read(over.map((history) => ({ history, time: history.endCommit - 1 })));
  const byName = groupBy(lastReleases, ({ name }) => name);
  const formerIds = formerIdsOf(config);

  return skills.map((skill): Traced => {
    const names = [skill.id, ...(formerIds.get(skill.id) ?? [])].map(nameOf);
    const namesakes = [...new Set(names)].flatMap((name) => byName.get(name) ?? []).map(({ history }) => history);
    const committed = current.get(skill.path);
    const history = committed ?? {
      path: skill.path,
      firstCommit: now,
      endCommit: now,
      markers: [],
      paths: [],
      defining: [],
    };
    const predecessors = namesakes.filter(({ endCommit }) => endCommit < now || !committed);
    return { skill, names, lineage: lineageOf(timeline, history, predecessors) };
  });
}

/** Newest first. A label can change only when a defining file does, so only the states just before that are read. */
async function lastOfEachLabel(traced: Traced[], window: PublishedRange, timeline: Timeline, reader: ReleaseReader) {
  const statesOf = (history: SkillHistory, isUnchanged: boolean): ReleaseRequest[] => {
    const changes = timeline
      .timesOf(history.defining)
      .filter((time) => time > history.firstCommit && time < history.endCommit);
    const ends = isUnchanged && history.endCommit === timeline.now ? changes : [...changes, history.endCommit];
    return ends.filter((end) => window(timeline, end)).map((end) => ({ history, time: end - 1 }));
  };
  const wanted = traced.flatMap(({ skill, lineage }) =>
    lineage.flatMap((history) => statesOf(history, !skill.uncommitted)),
  );
  const byLife = groupBy(await reader.read(wanted), ({ history }) => history);

  const chosen = new Map<Skill, PastRelease[]>();
  for (const { skill, names, lineage } of traced) {
    const releases = lineage.flatMap((history) => byLife.get(history)?.toReversed() ?? []);
    const past = releases.filter(({ name, version }) => names.includes(name) && version && version !== skill.version);
    const lastOfEach = [...groupBy(past, ({ version }) => version).values()].map(([last]) => last);
    chosen.set(skill, lastOfEach);
  }

  const partial = [...chosen.values()].flat().filter(({ isComplete }) => !isComplete);
  const whole = groupBy(
    await reader.read(partial.map((release) => ({ ...release, whole: true }))),
    ({ history }) => history,
  );
  const completed = (release: PastRelease) =>
    release.isComplete ? release : (whole.get(release.history)?.find(({ time }) => time === release.time) ?? []);
  return new Map([...chosen].map(([skill, releases]) => [skill, releases.flatMap(completed)]));
}

/** The commit that last changed a history's files, as of some time. */
function stamp(timeline: Timeline, history: SkillHistory, asOf: CommitIndex): Pick<Release, "commit" | "date"> {
  const commit = timeline.commits[timeline.timesOf(history.paths).findLast((time) => time <= asOf) ?? asOf];
  return { commit: commit?.hash, date: commit?.date };
}
