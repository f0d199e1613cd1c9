import { isUrl } from "../../base/repository-url.ts";
import { FULL_HASH, resolveCommit } from "../../git/index.ts";
import { GitHost } from "../../sources/git/host.ts";
import { lookUpRef } from "../../sources/git/ref.ts";
import { quickRetryPolicy } from "../../sources/remote/retry-policy.ts";
import type { SourceSpec } from "../../sources/source.ts";
import { findCheckout } from "../../tree/index.ts";

const LOOKS_PINNED = /^([0-9a-f]{7,}|refs\/tags\/.+|v?\d+(\.\d+)*([-+].+)?)$/i;

/**
 * What a source follows, if it can change with no change here. Only its repository can tell a branch from a tag, and
 * it is asked only with `ask`, so that other changes need no network.
 */
export async function whatItFollows(spec: SourceSpec, { ask = false } = {}): Promise<string | undefined> {
  const { location, ref } = spec;
  if (/\.json([?#]|$)/i.test(location)) return "a manifest";
  if (ref === undefined) return isUrl(location) ? "its default branch" : "a folder outside this repository";
  if (FULL_HASH.test(ref)) return undefined;
  const isBranch = ask ? await namesBranch(spec, ref).catch(() => !LOOKS_PINNED.test(ref)) : !LOOKS_PINNED.test(ref);
  return isBranch ? `the branch ${ref}` : undefined;
}

async function namesBranch(spec: SourceSpec, ref: string): Promise<boolean> {
  if (isUrl(spec.location)) {
    const found = await lookUpRef(new GitHost(spec), ref, quickRetryPolicy());
    return found.ref !== undefined && !found.ref.startsWith("refs/tags/");
  }
  const repository = findCheckout(spec.location) ?? spec.location;
  if (await resolveCommit(repository, `refs/tags/${ref.replace(/^refs\/tags\//, "")}`)) return false;
  return !(await resolveCommit(repository, ref))?.startsWith(ref.toLowerCase());
}
