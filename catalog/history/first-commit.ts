// A renamed skill is not a new one. Only its date depends on the guess made here: it inherits no release by it.
import { groupBy } from "../base/collections.ts";
import { decodeText } from "../base/text.ts";
import { readObjects } from "../git/local.ts";
import type { PastRelease } from "./read-releases.ts";
import { lineageOf, type SkillHistory } from "./skill-history.ts";
import type { CommitIndex, Timeline } from "./timeline.ts";

/** The share of its text that a renamed SKILL.md keeps, as git requires too. */
const MIN_SIMILARITY = 0.5;
/** Each skill that a commit adds is compared with each that it deletes, so there is a limit. */
const MAX_DELETED = 200;
const MAX_BYTES = 16 * 1024;

export class FirstCommits {
  readonly #timeline: Timeline;
  readonly #byName: Map<string, PastRelease[]>;
  readonly #byEnd: Map<CommitIndex, PastRelease[]>;
  readonly #wordPairs = new Map<string, Set<string>>();

  /** `ended` has the last release of each history that is over. */
  constructor(timeline: Timeline, ended: readonly PastRelease[]) {
    this.#timeline = timeline;
    this.#byName = groupBy(ended, ({ name }) => name);
    this.#byEnd = groupBy(ended, ({ history }) => history.endCommit);
  }

  /** When a skill first appeared, under any name. `names` are its name and then the former ones that the config gives. */
  async of(lineage: readonly SkillHistory[], [name = "", ...formerNames]: readonly string[]): Promise<CommitIndex> {
    const oldest = lineage.at(-1) as SkillHistory;
    const declared = formerNames.filter((former) => former !== name).flatMap((former) => this.#historiesNamed(former));
    const renamed = await this.#renamedTo(oldest);
    const earlier = renamed && lineageOf(this.#timeline, renamed.history, this.#historiesNamed(renamed.name));
    const first = renamed && earlier ? await this.of(earlier, [renamed.name]) : oldest.firstCommit;
    return Math.min(first, ...declared.map(({ firstCommit }) => firstCommit));
  }

  #historiesNamed(name: string): SkillHistory[] {
    return (this.#byName.get(name) ?? []).map(({ history }) => history);
  }

  /** The most similar skill among those that were deleted by the commit that added this one. */
  async #renamedTo(added: SkillHistory): Promise<PastRelease | undefined> {
    const time = added.firstCommit;
    const deleted = this.#byEnd.get(time) ?? [];
    if (deleted.length === 0 || deleted.length > MAX_DELETED) return undefined;
    const oidOf = ({ markers }: SkillHistory, asOf: CommitIndex) =>
      markers.map((path) => this.#timeline.oidAt(path, asOf)).find(Boolean) ?? "";
    const oids = [oidOf(added, time), ...deleted.map(({ history }) => oidOf(history, time - 1))];
    const [text = new Set<string>(), ...formerTexts] = await this.#read(oids);
    const scores = formerTexts.map((former) => similarity(text, former));
    const best = Math.max(...scores);
    return best >= MIN_SIMILARITY ? deleted[scores.indexOf(best)] : undefined;
  }

  async #read(oids: string[]): Promise<Set<string>[]> {
    const unread = oids.filter((oid) => oid && !this.#wordPairs.has(oid));
    const contents = unread.length > 0 ? await readObjects(this.#timeline.repository, unread) : [];
    for (const [index, bytes] of contents.entries()) this.#wordPairs.set(unread[index] as string, wordPairsOf(bytes));
    return oids.map((oid) => this.#wordPairs.get(oid) ?? new Set());
  }
}

/** The share of their pairs of neighbouring words that two texts have in common. */
function similarity(a: Set<string>, b: Set<string>): number {
  return [...a].filter((pair) => b.has(pair)).length / Math.max(a.size, b.size, 1);
}

function wordPairsOf(bytes: Uint8Array): Set<string> {
  const words = decodeText(bytes.subarray(0, MAX_BYTES)).split(/\s+/);
  return new Set(words.slice(1).map((word, index) => `${words[index]} ${word}`));
}
