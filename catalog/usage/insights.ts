import type { UsageCounts } from "../../schema/usage-counts.ts";
import { compareText } from "../base/text.ts";
import type { Catalog } from "../model/catalog.ts";
import { growthOf } from "../search/popularity.ts";
import { groupNeeds, type NeedTopic } from "./needs.ts";
import type { SkillTally, Tally } from "./tally.ts";

const WEEK_MS = 7 * 24 * 60 * 60 * 1000;
const MAX_REASONS = 3;
/** A skill that was passed over once or twice tells its owner nothing. */
const MIN_SUGGESTIONS = 3;

export type SkillUsage = UsageCounts["skills"][number] &
  Pick<SkillTally, "shown" | "suggestions" | "outcomes"> & {
    /** How many signed-in users loaded it. */
    users: number;
    /** The mean of those given. */
    rating: number | null;
    /** The commonest reasons for rejecting it, or for its failing. */
    reasons: string[];
  };

export interface Insights {
  /** Null when the logs are empty. */
  period: { from: string; to: string } | null;
  events: Tally["events"];
  /** How many signed-in users the logs name. */
  users: number;
  mostUsed: SkillUsage[];
  rising: SkillUsage[];
  mostRejected: SkillUsage[];
  /** The hook brings these up for prompts that they do not fit. */
  suggestedNeverLoaded: SkillUsage[];
  /** The hook misses these. Null when the logs have no suggestion at all, as without a hook. */
  loadedNeverSuggested: SkillUsage[] | null;
  /** Null without a catalog. Those that searches showed most often come first. */
  neverUsed: { id: string; shown: number }[] | null;
  unmetNeeds: NeedTopic[];
}

export function insightsOf(tally: Tally, catalog?: Catalog): Insights {
  const usage = usageOf(tally);
  const iso = (time: number) => new Date(time).toISOString();
  return {
    period: tally.first <= tally.last ? { from: iso(tally.first), to: iso(tally.last) } : null,
    events: tally.events,
    users: tally.subjects.size,
    mostUsed: highestFirst(usage, ({ loads }) => loads),
    rising: highestFirst(usage, growthOf),
    mostRejected: highestFirst(usage, ({ outcomes }) => outcomes.rejected + outcomes.failed),
    // The server never loads a skill that has guards.
    suggestedNeverLoaded: highestFirst(usage, ({ id, suggestions }) =>
      suggestions >= MIN_SUGGESTIONS && !wasUsed(tally.skills.get(id)) && !catalog?.get(id)?.guards ? suggestions : 0,
    ),
    loadedNeverSuggested:
      tally.events.suggestion === 0
        ? null
        : highestFirst(usage, ({ id, loads, suggestions }) =>
            suggestions === 0 && !catalog?.get(id)?.manualOnly ? loads : 0,
          ),
    neverUsed: catalog ? neverUsed(tally, catalog) : null,
    unmetNeeds: groupNeeds(tally.needs.values()),
  };
}

/** Safe to publish: counts, for ids that the catalog already shows. Nothing that an agent wrote. */
export function usageCountsOf(tally: Tally, catalog: Catalog): UsageCounts {
  const skills = usageOf(tally)
    .filter(({ id, loads }) => loads > 0 && catalog.get(id))
    .map(({ id, loads, recentLoads, earlierLoads }) => ({ id, loads, recentLoads, earlierLoads }));
  return { schemaVersion: 1, skills };
}

/** In order of id. Weeks count back from the logs' last line, so the same logs always give the same result. */
function usageOf({ skills, last }: Tally): SkillUsage[] {
  const usage = [...skills].map(
    ([id, { loads, subjects, shown, suggestions, outcomes, ratings, rejectionReasons }]) => {
      const inWeek = (weeksAgo: number) =>
        loads.filter((time) => Math.floor((last - time) / WEEK_MS) === weeksAgo).length;
      const reasons = [...rejectionReasons].sort(([a, many], [b, more]) => more - many || compareText(a, b));
      return {
        id,
        loads: loads.length,
        users: subjects.size,
        recentLoads: inWeek(0),
        earlierLoads: inWeek(1),
        shown,
        suggestions,
        outcomes,
        rating: ratings.length > 0 ? ratings.reduce((sum, rating) => sum + rating) / ratings.length : null,
        reasons: reasons.slice(0, MAX_REASONS).map(([reason]) => reason),
      };
    },
  );
  return usage.sort((a, b) => compareText(a.id, b.id));
}

function highestFirst(usage: SkillUsage[], measure: (skill: SkillUsage) => number): SkillUsage[] {
  return usage.filter((skill) => measure(skill) > 0).sort((a, b) => measure(b) - measure(a));
}

function neverUsed({ skills }: Tally, catalog: Catalog) {
  const unused = catalog.skills.filter(({ id }) => !wasUsed(skills.get(id)));
  return unused.map(({ id }) => ({ id, shown: skills.get(id)?.shown ?? 0 })).sort((a, b) => b.shown - a.shown);
}

/** An agent can report on a skill that it has from an earlier install, and so never loads. */
function wasUsed(skill: SkillTally | undefined): boolean {
  if (!skill) return false;
  const { installed, read, worked, failed } = skill.outcomes;
  return skill.loads.length + installed + read + worked + failed > 0;
}
