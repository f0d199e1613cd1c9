import { didYouMean } from "../../base/did-you-mean.ts";
import { UserError } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import type { RetryPolicy } from "../remote/retry-policy.ts";
import { notARepository } from "./failure.ts";
import type { GitHost } from "./host.ts";

const MAX_BRANCHES_NAMED = 5;

/** Asks the remote what a ref means today. Only a name that it lists, or a hash, ever reaches git's arguments. */
export async function lookUpRef(
  host: GitHost,
  typed = "HEAD",
  retryPolicy: RetryPolicy,
): Promise<{ commit: string; ref?: string }> {
  const refs = await host.refs(/^(HEAD$|refs\/)/.test(typed) ? "all" : "branches and tags", retryPolicy);
  // In git's own order, which puts a tag before a branch of the same name.
  for (const ref of [typed, `refs/${typed}`, `refs/tags/${typed}`, `refs/heads/${typed}`]) {
    const commit = refs.get(ref);
    if (commit && !/[:*]/.test(ref)) return { commit, ref };
  }
  if (refs.size === 0) throw nothingAt(host.url);
  if (/^[0-9a-f]{4,64}$/i.test(typed)) return { commit: typed.toLowerCase() };

  const namesUnder = (prefix: RegExp) => [...refs.keys()].flatMap((name) => name.split(prefix)[1] ?? []);
  const branches = oneLine(
    namesUnder(/^refs\/heads\//)
      .slice(0, MAX_BRANCHES_NAMED)
      .join(", ") || "a tag",
  );
  if (typed === "HEAD") throw new UserError(`${host.url} has no default branch; name a ref, such as ${branches}.`);
  const near = didYouMean(typed, namesUnder(/^refs\/(?:heads|tags)\//))?.replace("Did", "did");
  const orHeading = /^https?:(?!.*\.git$)/.test(host.url) ? " If it is a heading of the page, leave it out." : "";
  const advice = oneLine(near ?? `name one that it has, such as ${branches}.${orHeading}`);
  throw new UserError(`${host.url} has no branch, tag or commit "${oneLine(typed)}"; ${advice}`);
}

/** git takes a site that answers every path with a page for an empty repository. */
function nothingAt(url: string): UserError {
  if (/^https?:/.test(url) && !url.endsWith(".git")) return notARepository(url);
  return new UserError(`${url} is an empty repository; push a commit with a skill to it.`);
}
