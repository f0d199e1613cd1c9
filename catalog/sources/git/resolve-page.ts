import { keepFromChildren } from "../../base/child-environment.ts";
import type { Page } from "../../base/forge-url.ts";
import { isWithin } from "../../base/paths.ts";
import { entryName, readEntry, writeEntry } from "../../cache/entries.ts";
import { AccessDeniedError } from "../remote/credentials.ts";
import { defaultRetryPolicy, quickRetryPolicy } from "../remote/retry-policy.ts";
import type { OpenOptions, SourceSpec } from "../source.ts";
import { GitHost } from "./host.ts";

interface Split {
  ref: string;
  path?: string;
}

/** The ref and the folder that a page shows. Only the remote's list of refs can tell them apart. */
export async function splitPage(spec: SourceSpec, page: Page, { offline, following }: OpenOptions): Promise<Split> {
  if (spec.token) keepFromChildren(spec.token);
  const host = new GitHost(spec);
  const name = entryName(["page", host.url, page]);
  const stored = readEntry("sources", name);
  const known: Split | undefined = stored && JSON.parse(stored.toString());
  // A running server goes on following the ref that it started with.
  if (following?.opened.has(name)) return following.opened.get(name) as Split;

  const retryPolicy = {
    ...(known ? quickRetryPolicy({ following }) : defaultRetryPolicy()),
    offline,
    signal: following?.signal,
  };
  // A branch that has been deleted since keeps its meaning, so that its cached copy is found.
  const split = await host.refs("branches and tags", retryPolicy).then(
    (refs) => splitAmong([...refs.keys()], page) ?? known ?? splitAtFirstSlash(page),
    (error: unknown) => (known && !(error instanceof AccessDeniedError) ? known : Promise.reject(error)),
  );
  writeEntry("sources", name, Buffer.from(JSON.stringify(split)));
  following?.opened.set(name, split);
  return split;
}

function splitAmong(refs: string[], { refAndPath, refType }: Page): Split | undefined {
  const nameOf = (ref: string) => ref.replace(/^refs\/\w+\//, "");
  const matching = refs.filter((ref) => isWithin(refAndPath, nameOf(ref)));
  const full = matching.find((ref) => ref.startsWith(`refs/${refType ?? "heads"}/`)) ?? matching[0];
  if (!full) return undefined;
  const name = nameOf(full);
  const isAmbiguous = matching.filter((ref) => nameOf(ref) === name).length > 1;
  return { ref: isAmbiguous ? full : name, path: refAndPath.slice(name.length + 1) || undefined };
}

/** What no ref matches is a commit, or a mistake that opening it will report. */
function splitAtFirstSlash({ refAndPath }: Page): Split {
  const [ref = "", ...path] = refAndPath.split("/");
  return { ref, path: path.join("/") || undefined };
}
