import type { Config } from "../../schema/config.ts";
import type { Skill } from "../../schema/manifest.ts";
import { describeError, UserError } from "../base/errors.ts";
import { type GitLocation, isShallow, resolveCommit, runGit, UNSHALLOW_HINT } from "../git/index.ts";
import { findReleases, type HistoryContext, type Past, type PublishedRange } from "./find-releases.ts";
import { Timeline } from "./timeline.ts";

export interface HistoryRequest {
  git?: GitLocation;
  /** Overrides the config's `history`. */
  history?: string;
  publishing: boolean;
}

export interface History {
  /** Gives the skills with their dates and past releases. */
  addPast(skills: Skill[], context: Omit<HistoryContext, "timeline">): Promise<Past>;
  hasReleases: boolean;
  warnings: string[];
}

/** A history that is not whole stops a build, and costs a server a warning. */
export async function readHistory({ git, publishing, history }: HistoryRequest, config: Config): Promise<History> {
  const from = history ?? config.history;
  if (from === undefined && !(publishing && git)) return without();
  if (!git) return without("There are no past versions: this folder has no git history.");

  try {
    if (await isShallow(git.repository)) {
      if (from === undefined) return without(`This clone is shallow, so skills are not dated. ${UNSHALLOW_HINT}`);
      throw new UserError("This clone is shallow, so its past versions would be incomplete.", UNSHALLOW_HINT);
    }
    const timeline = await Timeline.read(git);
    const range = from === undefined ? undefined : await rangeFrom(from, git, timeline);
    const addPast: History["addPast"] = (skills, context) => findReleases(skills, { ...context, timeline }, range);
    return { addPast, hasReleases: range !== undefined, warnings: [] };
  } catch (error) {
    if (publishing || !(error instanceof UserError)) throw error;
    return without(`No past versions are served. ${describeError(error)}`);
  }
}

function without(...warnings: string[]): History {
  return { addPast: async (skills) => ({ skills, locators: [] }), hasReleases: false, warnings };
}

/** Every state that was current at the commit `from`, or later. */
async function rangeFrom(from: string, git: GitLocation, { commits }: Timeline): Promise<PublishedRange> {
  if (from === "all") return () => true;
  const start = await resolveCommit(git.repository, from);
  const hint = 'Set "history" to a commit on this branch, or to all.';
  if (!start) throw new UserError(`History starts at "${from}", which is no commit of this repository.`, hint);
  const descendants = await runGit(git.repository, ["rev-list", "--ancestry-path", `${start}..${git.commit}`, "--"]);
  const opened = new Set([start, ...descendants.split("\n").filter(Boolean)]);
  return (replacedAt) => opened.has(commits[replacedAt] ? (commits[replacedAt].firstParent ?? "") : git.commit);
}
