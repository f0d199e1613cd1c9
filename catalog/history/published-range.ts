import { UserError } from "../base/errors.ts";
import { resolveCommit, runGit } from "../git/local.ts";
import type { GitLocation } from "../git/location.ts";
import type { CommitIndex, Timeline } from "./timeline.ts";

export const UNSHALLOW_HINT = "Run git fetch --unshallow, or set fetch-depth: 0 on actions/checkout.";

/** Whether a state that lasted until some time may be published. */
export type PublishedRange = (timeline: Timeline, replacedAt: CommitIndex) => boolean;

export async function isShallow(repository: string): Promise<boolean> {
  return (await runGit(repository, ["rev-parse", "--is-shallow-repository"])).trim() === "true";
}

/** The part of history that `from` opens: every state that was current at that commit or later. */
export async function publishedRangeFrom(from: string, { repository, commit }: GitLocation): Promise<PublishedRange> {
  if (from === "all") return () => true;
  const start = await resolveCommit(repository, from);
  if (!start) {
    throw new UserError(
      `History starts at "${from}", which is no commit of this repository.`,
      'Set "history" to a commit on this branch, or to all.',
    );
  }
  const descendants = await runGit(repository, ["rev-list", "--ancestry-path", `${start}..${commit}`, "--"]);
  const opened = new Set([start, ...descendants.split("\n").filter(Boolean)]);
  return ({ commits }, replacedAt) => {
    const replacement = commits[replacedAt];
    return opened.has(replacement ? (replacement.firstParent ?? "") : commit);
  };
}
