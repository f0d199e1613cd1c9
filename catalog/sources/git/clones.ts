// The cache holds a repository, with no work tree, for each commit. One is fetched aside, renamed into place and never
// changed, so there is no lock to go stale, and no fetch or force-push can disturb a server that is reading it.
import { accessSync, constants, existsSync, linkSync, mkdirSync, readdirSync, renameSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { errorCode, UserError } from "../../base/errors.ts";
import { retry } from "../../base/retry.ts";
import { discard, withStaging } from "../../base/staging.ts";
import { entriesIn, entryName, markUsed } from "../../cache/entries.ts";
import { cacheDirectory, PRIVATE_FOLDER } from "../../cache/location.ts";
import { bytesAt, noteGrowth } from "../../cache/prune.ts";
import { gitIn, resolveCommit } from "../../git/local.ts";
import { AccessDeniedError } from "../remote/credentials.ts";
import { defaultRetryPolicy, type RetryPolicy, UnreachableError } from "../remote/retry-policy.ts";
import { NotOfferedError } from "./failure.ts";
import type { GitHost } from "./host.ts";

/** A commit alone, or with all its history. */
export type Depth = "tip" | "whole";

export interface Clone {
  repository: string;
  commit: string;
  depth: Depth;
}

export interface CloneRequest {
  /** A full or abbreviated hash. */
  commit: string;
  /** The ref that pointed to it a moment ago. */
  ref?: string;
  depth: Depth;
}

const FETCHED = "refs/fetched";
const FULL_HASH = /^([0-9a-f]{40}|[0-9a-f]{64})$/;
/** Each update adds a pack of three files or so. Past this, a fresh fetch sheds what is no longer needed. */
const MAX_PACK_FILES = 100;

/** The cache's clones of one remote. */
export class GitClones {
  readonly #host: GitHost;
  readonly #prefix: string;

  constructor(host: GitHost) {
    this.#host = host;
    this.#prefix = entryName(host.url);
  }

  /** Asks nothing of the remote. */
  find({ commit, depth }: CloneRequest): Clone | undefined {
    const clones = this.#all().filter((clone) => clone.commit.startsWith(commit));
    const clone = clones.find((each) => each.depth === "whole") ?? (depth === "tip" ? clones[0] : undefined);
    if (clone) markUsed(clone.repository);
    return clone;
  }

  /** The full hash of a commit that is in the history of the newest whole clone, with that clone. */
  async findAncestor(hash: string): Promise<{ commit: string; clone: Clone } | undefined> {
    const clone = this.#all().find(({ depth }) => depth === "whole");
    const commit = clone && (await resolveCommit(clone.repository, hash).catch(() => undefined));
    return clone && commit?.startsWith(hash) ? { commit, clone } : undefined;
  }

  async obtain(wanted: CloneRequest, retryPolicy: RetryPolicy): Promise<Clone> {
    const cached = this.find(wanted);
    if (cached) return cached;
    const seed = this.#all().find((clone) => clone.depth === wanted.depth && isFitToSeed(clone));
    return retry((attempt) => this.#fetch(wanted, retryPolicy, attempt === 1 ? { seed } : {}), {
      // The seed may be damaged or just pruned, or on a file system without hard links.
      when: (error) => seed !== undefined && !(error instanceof UnreachableError || error instanceof AccessDeniedError),
    });
  }

  /** Fetches a damaged or pruned clone again. What is left of it stays until its replacement is ready. */
  restore(clone: Clone, retryPolicy: RetryPolicy): Promise<Clone> {
    return this.#fetch(clone, retryPolicy, { replace: true });
  }

  /** The most recently used first. */
  #all(): Clone[] {
    const clones = entriesIn("git").flatMap((repository) => {
      const [prefix, commit = "", depth] = basename(repository).split(".");
      const usedAt = prefix === this.#prefix && statSync(repository, { throwIfNoEntry: false })?.mtimeMs;
      return usedAt ? [{ repository, commit, depth: depth as Depth, usedAt }] : [];
    });
    return clones.sort((a, b) => b.usedAt - a.usedAt);
  }

  #fetch(wanted: CloneRequest, retryPolicy: RetryPolicy, { seed, replace }: { seed?: Clone; replace?: boolean } = {}) {
    return withStaging(clonesFolder(), async (aside) => {
      const format = wanted.commit.length === 64 ? "sha256" : "sha1";
      if (seed) linkFiles(seed.repository, aside);
      else await gitIn(aside).raw(["init", `--object-format=${format}`]);
      // However short the first timeout was, a host that has answered it gets time to send the files.
      const commit = await this.#fetchInto(aside, wanted, {
        ...retryPolicy,
        timeoutMs: defaultRetryPolicy().timeoutMs,
      });
      const repository = join(cacheDirectory(), "git", `${this.#prefix}.${commit}.${wanted.depth}`);
      const bytes = bytesAt(aside);
      if (replace) discard(repository);
      moveUnlessThere(aside, repository);
      noteGrowth(bytes);
      return { repository, commit, depth: wanted.depth };
    });
  }

  async #fetchInto(
    repository: string,
    { commit, ref, depth }: CloneRequest,
    retryPolicy: RetryPolicy,
  ): Promise<string> {
    const fetch = (flags: string[], ...refspecs: string[]) =>
      this.#host.fetch(join(repository, ".git"), ["--update-shallow", ...flags], refspecs, retryPolicy);
    let name = FETCHED;
    try {
      if (!ref && !FULL_HASH.test(commit)) throw new NotOfferedError("No host answers to an abbreviated hash.");
      await fetch(depth === "tip" ? ["--depth=1", "--no-tags"] : [], `+${ref ?? commit}:${FETCHED}`);
    } catch (error) {
      if (!(error instanceof NotOfferedError)) throw error;
      name = commit;
      await fetch([], "+refs/heads/*:refs/branches/*", "+refs/tags/*:refs/tags/*");
    }
    const fetched = await resolveCommit(repository, name).catch(() => undefined);
    if (fetched) return fetched;
    throw new UserError(`${this.#host.url} has no branch, tag or commit "${ref ?? commit}"; check the ref.`);
  }
}

export function isShallow({ repository }: Clone): boolean {
  return existsSync(join(repository, ".git", "shallow"));
}

function isFitToSeed(clone: Clone): boolean {
  const packs = join(clone.repository, ".git", "objects", "pack");
  const isSmall = existsSync(packs) && readdirSync(packs).length < MAX_PACK_FILES;
  return isSmall && (clone.depth === "tip" || !isShallow(clone));
}

function clonesFolder(): string {
  const folder = join(cacheDirectory(), "git");
  try {
    mkdirSync(folder, PRIVATE_FOLDER);
    accessSync(folder, constants.W_OK);
    return folder;
  } catch (error) {
    throw new UserError(
      `A git source needs a cache, and ${folder} cannot be written (${errorCode(error)}); set SKILLQUAY_CACHE_DIR.`,
    );
  }
}

/** git replaces files and never edits them, so an earlier clone's can be shared. Only what is new is then fetched. */
function linkFiles(from: string, to: string): void {
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (!entry.isDirectory()) linkSync(source, target);
    else mkdirSync(target, PRIVATE_FOLDER);
    // Tags are left behind, since git would not update one that has moved.
    if (entry.isDirectory() && entry.name !== "tags") linkFiles(source, target);
  }
}

function moveUnlessThere(aside: string, repository: string): void {
  try {
    renameSync(aside, repository);
  } catch (error) {
    // Another process was quicker, and its clone is as good.
    if (!existsSync(repository)) throw error;
  }
}
