import { isArchive } from "../../schema/names.ts";
import { groupBy } from "../base/collections.ts";
import { ancestorsOf, baseName, isWithin, parentOf } from "../base/paths.ts";
import { isMarkerPath, isSkillFile } from "../model/markers.ts";
import type { CommitIndex, Timeline } from "./timeline.ts";

/** An unbroken stretch of history in which one folder or archive held a skill. */
export interface SkillHistory {
  path: string;
  firstCommit: CommitIndex;
  /** The first time without it, or `now` for one that the last commit still has. */
  endCommit: CommitIndex;
  markers: string[];
  /** Every path that can affect its files. */
  paths: string[];
  /** Those, and the paths of any other skill that a link of its leads into. */
  related: string[];
  /** The fewest paths that give its name and version. */
  defining: string[];
}

export function historiesIn(timeline: Timeline): SkillHistory[] {
  const markers = timeline.paths().filter((path) => isMarkerPath(path) || isArchive(path));
  const byPath = groupBy(markers, (path) => (isArchive(path) ? path : parentOf(path)));
  return [...byPath].flatMap(([path, markers]) => {
    const paths = timeline.pathsReachedFrom(path);
    const linkedFolders = paths
      .filter((reached) => !isWithin(reached, path))
      .flatMap((reached) => [...ancestorsOf(reached)]);
    const owners = [...new Set(linkedFolders)].filter((folder) => byPath.has(folder));
    const related =
      owners.length > 0
        ? [...new Set([...paths, ...owners.flatMap((owner) => timeline.pathsReachedFrom(owner))])]
        : paths;
    const isPlain = markers.every((marker) => isSkillFile(baseName(marker)) && !timeline.wasEverLink(marker));
    const shared = { path, markers, paths, related, defining: isPlain ? markers : paths };
    const histories: SkillHistory[] = [];
    for (const time of timeline.timesOf(markers)) {
      const exists = markers.some((marker) => timeline.oidAt(marker, time));
      const current = histories.at(-1)?.endCommit === timeline.now ? histories.at(-1) : undefined;
      if (exists && !current) histories.push({ ...shared, firstCommit: time, endCommit: timeline.now });
      if (!exists && current) current.endCommit = time;
    }
    return histories;
  });
}

/**
 * A history and those that it continues, newest first, each cut short where the next takes over. A skill continues a
 * namesake that left in the commit that brought it (a move), or one with the very same SKILL.md (a revert or a copy).
 * A new skill that merely takes a deleted one's name inherits nothing.
 */
export function lineageOf(
  timeline: Timeline,
  history: SkillHistory,
  formerNamesakes: readonly SkillHistory[],
): SkillHistory[] {
  const signature = ({ markers }: SkillHistory, time: CommitIndex) =>
    markers.flatMap((path) => timeline.oidAt(path, time) ?? []).join();
  const earlier = formerNamesakes.filter(({ firstCommit }) => firstCommit < history.firstCommit);
  const lastShared = (other: SkillHistory) => Math.min(other.endCommit, history.firstCommit) - 1;
  const twins = earlier.filter(
    (other) => signature(other, lastShared(other)) === signature(history, history.firstCommit),
  );
  const moved = earlier.filter(({ endCommit }) => endCommit === history.firstCommit);
  const previous =
    twins.toSorted((a, b) => b.endCommit - a.endCommit)[0] ?? (moved.length === 1 ? moved[0] : undefined);
  if (!previous) return [history];
  return [history, ...lineageOf(timeline, { ...previous, endCommit: lastShared(previous) + 1 }, earlier)];
}
