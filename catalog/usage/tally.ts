import type { Outcome, UsageLine } from "../../schema/usage-log.ts";
import { getOrAdd } from "../base/collections.ts";
import { oneLine } from "../base/text.ts";
import type { Catalog } from "../model/catalog.ts";

export interface SkillTally {
  /** When each load was, in milliseconds. */
  loads: number[];
  /** The signed-in users who loaded it. */
  subjects: Set<string>;
  /** In how many searches it was a hit. */
  shown: number;
  /** For how many prompts it was suggested. */
  suggestions: number;
  outcomes: Record<Outcome, number>;
  ratings: number[];
  /** How often each reason was given for rejecting it, or for its failing. */
  rejectionReasons: Map<string, number>;
}

export interface Need {
  text: string;
  count: number;
  sketches: Set<string>;
}

/** The totals of any number of logs. The order of their lines does not matter. */
export class Tally {
  readonly skills = new Map<string, SkillTally>();
  /** By their text in lower case. */
  readonly needs = new Map<string, Need>();
  readonly events: Record<UsageLine["event"], number> = {
    search: 0,
    miss: 0,
    suggestion: 0,
    load: 0,
    outcome: 0,
    need: 0,
  };
  /** Every signed-in user in the logs. */
  readonly subjects = new Set<string>();
  first = Number.POSITIVE_INFINITY;
  last = Number.NEGATIVE_INFINITY;
  readonly #renames: Map<string, string>;

  /** With a catalog, a renamed skill keeps what was counted under its former ids. */
  constructor(catalog?: Catalog) {
    const renames = catalog?.skills.flatMap(({ id, formerIds = [] }) =>
      formerIds.map((former) => [former, id] as const),
    );
    this.#renames = new Map(renames);
  }

  add(line: UsageLine): void {
    const time = Date.parse(line.time);
    this.first = Math.min(this.first, time);
    this.last = Math.max(this.last, time);
    this.events[line.event]++;
    if (line.subject !== undefined) this.subjects.add(line.subject);
    if (line.event === "search") for (const id of line.hits) this.#skill(id).shown++;
    if (line.event === "suggestion") for (const id of line.ids) this.#skill(id).suggestions++;
    if (line.event === "load") this.#addLoad(line, time);
    if (line.event === "outcome") this.#addOutcome(line);
    if (line.event === "miss") this.#addNeed([line.query, line.category, line.tag, line.author].join(" "));
    if (line.event === "need") this.#addNeed(line.need, line.sketch);
  }

  #skill(logged: string): SkillTally {
    return getOrAdd(this.skills, this.#renames.get(logged) ?? logged, emptyTally);
  }

  #addLoad({ id, subject }: Extract<UsageLine, { event: "load" }>, time: number): void {
    const { loads, subjects } = this.#skill(id);
    loads.push(time);
    if (subject !== undefined) subjects.add(subject);
  }

  #addOutcome({ id, outcome, reason, rating }: Extract<UsageLine, { event: "outcome" }>): void {
    const { outcomes, ratings, rejectionReasons } = this.#skill(id);
    outcomes[outcome]++;
    if (rating) ratings.push(rating);
    if (outcome === "rejected" || outcome === "failed")
      rejectionReasons.set(reason, (rejectionReasons.get(reason) ?? 0) + 1);
  }

  #addNeed(wording: string, sketch?: string): void {
    const text = oneLine(wording).toLowerCase();
    const need = getOrAdd(this.needs, text, (): Need => ({ text, count: 0, sketches: new Set() }));
    need.count++;
    if (sketch) need.sketches.add(sketch);
  }
}

function emptyTally(): SkillTally {
  const outcomes = { installed: 0, read: 0, rejected: 0, worked: 0, failed: 0 };
  return {
    loads: [],
    subjects: new Set(),
    shown: 0,
    suggestions: 0,
    outcomes,
    ratings: [],
    rejectionReasons: new Map(),
  };
}
