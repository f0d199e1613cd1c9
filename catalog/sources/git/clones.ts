// The cache holds a repository, with no work tree, for each commit. One is fetched aside and renamed into place, and
// nothing in it ever changes. So there is no lock to go stale, and no force-push can disturb a server that reads it.

import { existsSync, linkSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { shortHash } from "../../base/digest.ts";
import { describeError, errorCode, UserError } from "../../base/errors.ts";
import { retry } from "../../base/retry.ts";
import { discard, move, withStaging } from "../../base/staging.ts";
import { entriesIn, entryName, markUsed } from "../../cache/entries.ts";
import { cacheDirectory, PRIVATE_FOLDER, writableFolder } from "../../cache/location.ts";
import { bytesAt, noteGrowth } from "../../cache/prune.ts";
import { FULL_HASH, hasShallowFile, resolveCommit, runGit } from "../../git/index.ts";
import { defaultRetryPolicy, isHostFailure, type RetryPolicy } from "../remote/retry-policy.ts";
import { explainGitFailure, NotOfferedError } from "./failure.ts";
import type { GitHost } from "./host.ts";

/** A commit alone, or with all its history. */
export type Depth = "tip" | "whole";

export interface Clone {
  repository: string;
  commit: string;
  depth: Depth;
  /** It has all the trees, but only the files of one folder's catalog. */
  isPartial: boolean;
}

interface CloneRequest {
  /** A full or abbreviated hash. */
  commit: string;
  /** The ref that pointed to it a moment ago. */
  ref?: string;
  depth: Depth;
}

type FetchRequest = CloneRequest & Pick<Clone, "isPartial">;

const FETCHED = "refs/fetched";
/** Each update adds a pack of three files or so. Past this, a fresh fetch sheds what is no longer needed. */
const MAX_PACK_FILES = 100;
/** Windows limits a command line to 32,767 characters. */
const HASHES_PER_FETCH = process.platform === "win32" ? 400 : 4000;

/** The cache's clones of one remote. */
export class GitClones {
  readonly #host: GitHost;
  readonly #prefix: string;
  readonly #folder: string;
  /** Ends the name of a partial clone that has this folder's files. */
  readonly #partialSuffix: string;
  readonly #wantsPartial: boolean;

  constructor(host: GitHost, folder: string, wantsPartial = false) {
    this.#host = host;
    this.#folder = folder;
    this.#partialSuffix = `.${shortHash(folder)}.partial`;
    this.#wantsPartial = wantsPartial;
    this.#prefix = entryName(host.url);
  }

  /** Asks nothing of the remote. */
  find({ commit, depth }: CloneRequest, acceptsPartial = this.#wantsPartial): Clone | undefined {
    const clones = this.#usable(acceptsPartial).filter((clone) => clone.commit.startsWith(commit));
    const clone = clones.find((each) => each.depth === "whole") ?? (depth === "tip" ? clones[0] : undefined);
    if (clone) markUsed(clone.repository);
    return clone;
  }

  /** The full hash of a commit that is in the history of the newest whole clone, with that clone. */
  async findAncestor(hash: string): Promise<{ commit: string; clone: Clone } | undefined> {
    const clone = this.#usable(this.#wantsPartial).find(({ depth }) => depth === "whole");
    const commit = clone && (await resolveCommit(clone.repository, hash).catch(() => undefined));
    return clone && commit?.startsWith(hash) ? { commit, clone } : undefined;
  }

  async obtain(wanted: CloneRequest, retryPolicy: RetryPolicy): Promise<Clone> {
    const cached = this.find(wanted, this.#wantsPartial || retryPolicy.offline);
    if (cached) return cached;
    // A full clone is cheap to update, and is what every other command falls back on when the host is down.
    const isPartial = this.#wantsPartial && this.#all(false).length === 0;
    const seed = this.#all(isPartial).find((clone) => clone.depth === wanted.depth && isFitToSeed(clone));
    const fetch = (attempt: number) =>
      attempt === 1
        ? this.#fetch({ ...wanted, isPartial }, retryPolicy, { seed })
        : this.#fetch({ ...wanted, isPartial: false }, retryPolicy);
    // The seed may be damaged or just pruned, or on a file system without hard links. Some hosts give no file by its hash.
    return retry(fetch, { when: (error) => (isPartial || seed !== undefined) && !isHostFailure(error) });
  }

  /** Fetches a damaged or pruned clone again. What is left of it stays until its replacement is ready. */
  restore(clone: Clone, retryPolicy: RetryPolicy): Promise<Clone> {
    return this.#fetch(clone, retryPolicy, { replace: clone.repository });
  }

  /** For a read that failed. A partial clone may only lack a file, and others may be reading it, so it is left alone. */
  replacementFor(clone: Clone, retryPolicy: RetryPolicy): Promise<Clone> {
    return clone.isPartial
      ? this.#fetch({ ...clone, isPartial: false }, retryPolicy)
      : this.restore(clone, retryPolicy);
  }

  /** The partial clones of other folders serve only as seeds. */
  #usable(withPartial: boolean): Clone[] {
    return this.#all(withPartial).filter((clone) => !clone.isPartial || clone.repository.endsWith(this.#partialSuffix));
  }

  /** Full clones first, and then the most recently used. */
  #all(withPartial: boolean): Clone[] {
    const clones = entriesIn("git").flatMap((repository) => {
      const [prefix, commit = "", depth, partial] = basename(repository).split(".");
      const isWanted = prefix === this.#prefix && (withPartial || !partial);
      const usedAt = isWanted && statSync(repository, { throwIfNoEntry: false })?.mtimeMs;
      return usedAt ? [{ repository, commit, depth: depth as Depth, isPartial: Boolean(partial), usedAt }] : [];
    });
    return clones.sort((a, b) => Number(a.isPartial) - Number(b.isPartial) || b.usedAt - a.usedAt);
  }

  #fetch(wanted: FetchRequest, asking: RetryPolicy, { seed, replace }: { seed?: Clone; replace?: string } = {}) {
    // However short the first timeout was, a host that has answered gets time to send the files.
    const retryPolicy = { ...asking, timeoutMs: defaultRetryPolicy().timeoutMs };
    return withStaging(clonesFolder(), async (staging): Promise<Clone> => {
      if (seed) linkFiles(seed.repository, staging);
      else await this.#init(staging, wanted.commit.length === 64 ? "sha256" : "sha1");
      const commit = await this.#fetchInto(staging, wanted, retryPolicy);
      // A host that makes no partial clones sends everything.
      const isPartial = wanted.isPartial && (await lacksObjects(staging));
      if (isPartial) await this.#fetchFiles({ repository: staging, commit, depth: wanted.depth }, retryPolicy);
      const name = `${this.#prefix}.${commit}.${wanted.depth}${isPartial ? this.#partialSuffix : ""}`;
      const repository = replace ?? join(clonesFolder(), name);
      const bytes = bytesAt(staging);
      if (replace) discard(replace);
      moveUnlessThere(staging, repository);
      noteGrowth(bytes);
      return { repository, commit, depth: wanted.depth, isPartial };
    });
  }

  async #fetchFiles({ repository, commit, depth }: Omit<Clone, "isPartial">, retryPolicy: RetryPolicy): Promise<void> {
    const { fetchCatalog } = await import("./partial-clone.ts");
    const call = { gitDirectory: join(repository, ".git"), flags: ["--no-tags"], partial: "files" as const };
    await fetchCatalog({ repository, commit, folder: this.#folder }, depth === "whole", async (oids) => {
      for (let start = 0; start < oids.length; start += HASHES_PER_FETCH) {
        await this.#host.fetch({ ...call, refspecs: oids.slice(start, start + HASHES_PER_FETCH) }, retryPolicy);
      }
    });
  }

  async #init(repository: string, format: string): Promise<void> {
    await runGit(repository, ["init", `--object-format=${format}`]).catch((error: unknown) => {
      throw error instanceof UserError ? error : explainGitFailure(describeError(error), this.#host.url, "");
    });
  }

  async #fetchInto(repository: string, wanted: FetchRequest, retryPolicy: RetryPolicy): Promise<string> {
    const { commit, ref, depth } = wanted;
    const call = { gitDirectory: join(repository, ".git"), partial: wanted.isPartial ? ("trees" as const) : undefined };
    const fetch = (flags: string[], ...refspecs: string[]) =>
      this.#host.fetch({ ...call, flags: ["--update-shallow", ...flags], refspecs }, retryPolicy);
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

async function lacksObjects(repository: string): Promise<boolean> {
  return (await runGit(repository, ["rev-list", "--all", "--objects", "--missing=print", "--quiet"])) !== "";
}

function isFitToSeed(clone: Clone): boolean {
  const packs = join(clone.repository, ".git", "objects", "pack");
  const isSmall = existsSync(packs) && readdirSync(packs).length < MAX_PACK_FILES;
  return isSmall && (clone.depth === "tip" || !hasShallowFile(clone.repository));
}

function clonesFolder(): string {
  const folder = join(cacheDirectory(), "git");
  try {
    return writableFolder(folder);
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

function moveUnlessThere(staging: string, repository: string): void {
  try {
    if (!existsSync(repository)) move(staging, repository);
  } catch (error) {
    // Another process was quicker, and its clone is as good.
    if (!existsSync(repository)) throw error;
  }
}
