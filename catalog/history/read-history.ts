import type { Config } from "../../schema/config.ts";
import type { Skill } from "../../schema/manifest.ts";
import { describeError, UserError } from "../base/errors.ts";
import type { GitLocation } from "../git/location.ts";
import { findReleases, type HistoryContext, type Past } from "./find-releases.ts";
import { isShallow, type PublishedRange, publishedRangeFrom, UNSHALLOW_HINT } from "./published-range.ts";
import { Timeline } from "./timeline.ts";

export interface HistoryRequest {
  git?: GitLocation;
  /** Overrides the config's `history`. */
  history?: string;
  publishing: boolean;
}

type History = { timeline: Timeline; range?: PublishedRange } | { timeline?: undefined; warnings: string[] };

/** A history that is not whole stops a build, and costs a server a warning. */
export async function readHistory({ git, publishing, history }: HistoryRequest, config: Config): Promise<History> {
  const from = history ?? config.history;
  const without = (...warnings: string[]) => ({ warnings });
  if (from === undefined && !(publishing && git)) return without();
  if (!git) return without("There are no past versions: this folder has no git history.");

  try {
    if (await isShallow(git.repository)) {
      if (from === undefined) return without(`This clone is shallow, so skills are not dated. ${UNSHALLOW_HINT}`);
      throw new UserError("This clone is shallow, so its past versions would be incomplete.", UNSHALLOW_HINT);
    }
    const range = from === undefined ? undefined : await publishedRangeFrom(from, git);
    return { range, timeline: await Timeline.read(git) };
  } catch (error) {
    if (publishing || !(error instanceof UserError)) throw error;
    return without(`No past versions are served. ${describeError(error)}`);
  }
}

/** What history adds to a source's skills. */
export async function readPast(
  skills: Skill[],
  history: History,
  context: Pick<HistoryContext, "config" | "rules" | "checks" | "published">,
): Promise<Past & { hasHistory: boolean; warnings: string[] }> {
  if (!history.timeline) return { skills, locators: [], hasHistory: false, warnings: history.warnings };
  const past = await findReleases(skills, { ...history, ...context }, history.range);
  return { ...past, hasHistory: history.range !== undefined, warnings: [] };
}
