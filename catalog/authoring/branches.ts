import { tipOfBranch } from "../git/branches.ts";
import { resolveCommit, runGit } from "../git/local.ts";

/**
 * The present commit. On a side branch, the commit where it left the main one, since a squash merge would leave the
 * side branch's own out of history. With no commit yet there is nothing to keep back, so: all.
 */
export async function startOfHistory(repository: string, branch: string): Promise<string> {
  const head = await resolveCommit(repository, "HEAD");
  if (!head) return "all";
  const current = (await runGit(repository, ["branch", "--show-current"])).trim();
  const main = current === branch ? undefined : await tipOfBranch(repository, branch);
  return (main && (await runGit(repository, ["merge-base", head, main])).trim()) || head;
}
