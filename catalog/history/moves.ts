// git records a move as one file that goes and another that comes. This finds where a past file went.

import { posix } from "node:path";
import type { Config } from "../../schema/config.ts";
import { nameOf } from "../../schema/names.ts";
import { getOrAdd, groupBy } from "../base/collections.ts";
import { baseName, parentOf } from "../base/paths.ts";
import type { Hidden, PublishRules } from "../model/publishing/published.ts";
import { laterIds } from "../model/renames.ts";
import type { CommitIndex, Timeline } from "./timeline.ts";

/** What git calls an empty file, with SHA-1 and with SHA-256. It is a copy of nothing. */
const EMPTY = /^(e69de29bb2d1d643|473a0f4c3be8a936)/;

export type Moves = ReturnType<typeof movesIn>;

export function movesIn(timeline: Timeline, present: PublishRules, configs: readonly Config[]) {
  const known = new Map<string, Hidden | undefined>();
  const addedByTime = new Map<CommitIndex, Map<string, { path: string }[]>>();
  let pathsByContent: Map<string | undefined, { path: string }[]> | undefined;

  /** Whether the file that a path had at some time has since moved to where it is excluded or internal. */
  function whyHidden(path: string, time: CommitIndex): Hidden | undefined {
    const changes = timeline.timesOf([path]).filter((change) => change > time);
    if (changes.length === 0) return undefined;
    return getOrAdd(known, `${changes[0]} ${path}`, () => follow(path, changes));
  }

  /** What the configs say that the skill in a folder was renamed to. */
  function laterNamesOf(folder: string): string[] {
    return configs.flatMap((config) => laterIds(baseName(folder), config).slice(1)).map(nameOf);
  }

  function follow(path: string, changes: CommitIndex[]): Hidden | undefined {
    for (const change of changes) {
      const oid = timeline.oidAt(path, change - 1);
      if (!oid) break;
      const answers = destinations(path, oid, change).map((moved) => {
        const here = present.whyPathIsHidden(moved);
        return here?.cause === "excluded" || here?.cause === "internal" ? here : whyHidden(moved, change);
      });
      // The very same bytes may have gone both to a public folder and to an excluded mirror of it.
      const isStillPublic = addedAt(change).has(oid) && answers.includes(undefined);
      if (!isStillPublic && answers.some(Boolean)) return answers.find(Boolean);
    }
    return undefined;
  }

  /** Where a commit may have put the file that it changed or deleted. The best evidence that there is decides. */
  function destinations(path: string, oid: string, time: CommitIndex): string[] {
    if (EMPTY.test(oid)) return [];
    const added = (key: string) => (addedAt(time).get(key) ?? []).map((file) => file.path);
    if (added(oid).length > 0) return added(oid);
    // A renamed skill may have left its folder to a new one.
    const [folder, name] = [baseName(parentOf(path)), baseName(path)];
    const renamed = laterNamesOf(parentOf(path)).flatMap((later) => added(`name ${later}/${name}`));
    if (renamed.length > 0 || timeline.oidAt(path, time)) return renamed;

    // It was edited on the way, or copied in an earlier commit, or both edited and renamed.
    const namesakes = [added(`name ${folder}/${name}`), added(`name ${name}`)].find(({ length }) => length > 0);
    if (namesakes) return namesakes;
    pathsByContent ??= groupBy(timeline.changes, (change) => change.oid);
    const copies = (pathsByContent.get(oid) ?? []).map((file) => file.path);
    const remaining = copies.filter((copy) => timeline.oidAt(copy, time));
    if (remaining.length > 0) return remaining;
    const sameKind = added(`kind ${posix.extname(path)}`);
    return sameKind.length === 1 ? sameKind : [];
  }

  /** The files that a commit added, by their content, their name with its folder and without, and their extension. */
  function addedAt(time: CommitIndex) {
    return getOrAdd(addedByTime, time, () => {
      const keyed = (timeline.commits[time]?.changes ?? []).flatMap(({ path, oid }) => {
        if (!oid || timeline.oidAt(path, time - 1)) return [];
        const [folder, name] = [baseName(parentOf(path)), baseName(path)];
        const keys = [oid, `name ${folder}/${name}`, `name ${name}`, `kind ${posix.extname(path)}`];
        return keys.map((key) => ({ key, path }));
      });
      return groupBy(keyed, ({ key }) => key);
    });
  }
  return { whyHidden, laterNamesOf };
}
