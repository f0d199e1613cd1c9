// A renamed skill is not a new one. Only its date and its uid depend on the guess made here: it inherits no release by it.
import { groupBy } from "../base/collections.ts";
import { decodeText } from "../base/text.ts";
import { readObjects } from "../git/index.ts";
import type { PastRelease } from "./read-releases.ts";
import { lineageOf, type SkillHistory } from "./skill-history.ts";
import type { CommitIndex, Timeline } from "./timeline.ts";

/** The share of its text that a renamed SKILL.md keeps, as git requires too. */
const MIN_SIMILARITY = 0.5;
/** Each skill that a commit adds is compared with each that it deletes, so there is a limit. */
const MAX_DELETED = 200;
const MAX_BYTES = 16 * 1024;

/** Where a skill first appeared, under any name. `names` are its name and then the former ones that the config gives. */
type FirstHistoryOf = (lineage: readonly SkillHistory[], names: readonly string[]) => Promise<SkillHistory>;

/** `ended` has the last release of each history that is over. */
export function firstHistoryFinder(timeline: Timeline, ended: readonly PastRelease[]): FirstHistoryOf {
  const byName = groupBy(ended, ({ name }) => name);
  const byEnd = groupBy(ended, ({ history }) => history.endCommit);
  const historiesNamed = (name: string) => (byName.get(name) ?? []).map(({ history }) => history);
  const wordPairs = new Map<string, Set<string>>();

  /** The most similar skill among those that were deleted by the commit that added this one. */
  async function renamedTo(added: SkillHistory): Promise<PastRelease | undefined> {
    const time = added.firstCommit;
    const deleted = byEnd.get(time) ?? [];
    if (deleted.length === 0 || deleted.length > MAX_DELETED) return undefined;
    const oidOf = ({ markers }: SkillHistory, asOf: CommitIndex) =>
      markers.map((path) => timeline.oidAt(path, asOf)).find(Boolean) ?? "";
    const oids = [oidOf(added, time), ...deleted.map(({ history }) => oidOf(history, time - 1))];
    const unread = oids.filter((oid) => oid && !wordPairs.has(oid));
    for (const [index, bytes] of (await readObjects(timeline.repository, unread)).entries()) {
      wordPairs.set(unread[index] as string, wordPairsOf(bytes));
    }
    const [text, ...formerTexts] = oids.map((oid) => wordPairs.get(oid) ?? new Set<string>());
    const scores = formerTexts.map((former) => similarity(text as Set<string>, former));
    const best = Math.max(...scores);
    return best >= MIN_SIMILARITY ? deleted[scores.indexOf(best)] : undefined;
  }

  return async function firstHistoryOf(lineage, [name = "", ...formerNames]): Promise<SkillHistory> {
    const oldest = lineage.at(-1) as SkillHistory;
    const declared = formerNames.filter((former) => former !== name).flatMap(historiesNamed);
    const renamed = await renamedTo(oldest);
    const earlier = renamed && lineageOf(timeline, renamed.history, historiesNamed(renamed.name));
    const first = renamed && earlier ? await firstHistoryOf(earlier, [renamed.name]) : oldest;
    return declared.reduce((a, b) => (b.firstCommit < a.firstCommit ? b : a), first);
  };
}

/** The share of their pairs of neighbouring words that two texts have in common. */
function similarity(a: Set<string>, b: Set<string>): number {
  return [...a].filter((pair) => b.has(pair)).length / Math.max(a.size, b.size, 1);
}

function wordPairsOf(bytes: Uint8Array): Set<string> {
  const words = decodeText(bytes.subarray(0, MAX_BYTES)).split(/\s+/);
  return new Set(words.slice(1).map((word, index) => `${words[index]} ${word}`));
}
