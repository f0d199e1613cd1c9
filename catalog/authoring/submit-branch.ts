import { UsageError, UserError } from "../base/errors.ts";
import { defaultBranchIn, resolveCommit } from "../git/index.ts";
import type { AuthorGit } from "./author-git.ts";

/** Where a submission goes. */
export interface Destination {
  base: string;
  baseTip: string;
  branch: string;
  /** The tip of the branch, when it is there and still waits for review. */
  openTip?: string;
}

interface Request {
  remote: string;
  /** The default is the remote's own default branch. */
  base?: string;
  branch?: string;
  id: string;
  /** The skill's folder in the repository. */
  path: string;
}

/**
 * A skill's branches are skill/ID, then skill/ID.2 and so on. The last is continued while it waits for review. One
 * that was merged is never rewritten, so no push needs force.
 */
export async function findDestination(git: AuthorGit, request: Request): Promise<Destination> {
  const { remote, id, path } = request;
  if (request.branch !== undefined) {
    await git.run(["check-ref-format", `refs/heads/${request.branch}`]).catch(() => {
      throw new UsageError(`"${request.branch}" cannot name a branch.`, "Use letters, digits, hyphens and slashes.");
    });
  }
  const listing = await git.text(["ls-remote", "--symref", "--", remote, "HEAD", "refs/heads/*"]);
  const heads = Array.from(listing.matchAll(/^\w+\trefs\/heads\/(.+)$/gm), ([, name]) => name as string);
  const base = request.base ?? defaultBranchIn(listing) ?? "main";
  if (!heads.includes(base)) {
    throw new UserError(`${remote} has no branch ${base} to merge into.`, `Commit the catalog and push ${base} first.`);
  }
  if (request.branch === base) throw new UserError(`${base} is the branch to merge into.`, "Give another --branch.");

  const numbered = (number: number) => (number > 1 ? `skill/${id}.${number}` : `skill/${id}`);
  const numbers = heads.map((head) => Number(head.slice(`skill/${id}.`.length)) || 1);
  const last = Math.max(1, ...numbers.filter((number, index) => heads[index] === numbered(number)));
  const branch = request.branch ?? numbered(last);
  const [baseTip, tip] = await fetchTips(git, remote, heads.includes(branch) ? [base, branch] : [base]);
  const destination = { base, baseTip: baseTip as string, branch };
  if (!tip) return destination;
  if (request.branch || !(await isMerged(git, tip, destination.baseTip, path))) return { ...destination, openTip: tip };
  return { ...destination, branch: numbered(last + 1) };
}

async function fetchTips(git: AuthorGit, remote: string, branches: string[]): Promise<(string | undefined)[]> {
  const tracking = (branch: string) => `refs/remotes/${remote}/${branch}`;
  const refspecs = branches.map((branch) => `+refs/heads/${branch}:${tracking(branch)}`);
  await git.run(["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--", remote, ...refspecs]);
  return Promise.all(branches.map((branch) => resolveCommit(git.repository, tracking(branch))));
}

/** After a squash or a rebase the branch's commits are not on the base, but its state of the skill has been. */
async function isMerged(git: AuthorGit, tip: string, baseTip: string, path: string): Promise<boolean> {
  if ((await git.text(["rev-list", "--max-count=1", `${baseTip}..${tip}`, "--"])) === "") return true;
  const later = await git.text(["rev-list", `${tip}..${baseTip}`, "--", `:(top,literal)${path}`]);
  const [state, ...laterStates] = await statesOf(git, [tip, ...later.split("\n").filter(Boolean)], path);
  return laterStates.includes(state);
}

/** The object that each commit has at a path, if it has one. */
export async function statesOf(git: AuthorGit, commits: string[], path: string): Promise<(string | undefined)[]> {
  const input = commits.map((commit) => `${commit}:${path}\n`).join("");
  const lines = await git.text(["cat-file", "--batch-check=%(objectname)"], { input });
  return lines.split("\n").map((line) => (line.endsWith(" missing") ? undefined : line));
}
