import { ContentError, describeError, UserError } from "../../base/errors.ts";
import { cleanPath } from "../../base/paths.ts";
import { publicRemote } from "../../base/repository-url.ts";
import { retry } from "../../base/retry.ts";
import { cachedSources, checkedAt, type LastGood } from "../../cache/last-good.ts";
import { type GitLocation, hasShallowFile, resolveCommit } from "../../git/index.ts";
import { AccessDeniedError, urlDigestOf } from "../remote/credentials.ts";
import { openRemote, type Remote } from "../remote/open-remote.ts";
import { defaultRetryPolicy, type RetryPolicy } from "../remote/retry-policy.ts";
import { mustBeFresh, type OpenKind, type OpenOptions, type OpenSource, type SourceSpec } from "../source.ts";
import { type LaterRules, rulesAt, withLaterRules } from "../tree/default-branch.ts";
import { skillFolderAround } from "../tree/find-root.ts";
import { isMovable, listCatalog, openCommit, type TreeSource } from "../tree/open-tree.ts";
import { type Clone, type Depth, GitClones } from "./clones.ts";
import { GitHost } from "./host.ts";
import { lookUpRef } from "./ref.ts";

interface GitState {
  commit: string;
  /** The commit whose clone holds it: itself, or a descendant. */
  within: string;
  /** With a ref: the default branch's commit, whose withdrawals hold too. */
  head?: string;
  /** The default branch, unless an additional source follows another. */
  branch?: string;
  /** Its config's `history`. */
  history?: string;
  /** The commit of the tag that history starts at. A tag can be added or moved without a new commit. */
  historyStart?: string;
}

export const open: OpenKind = (spec, options) => openRemote(new GitSource(spec, options), spec, options);

class GitSource implements Remote<GitState> {
  readonly location: string;
  readonly #spec: SourceSpec;
  readonly #options: OpenOptions;
  readonly #folder: string;
  readonly #host: GitHost;
  readonly #clones: GitClones;

  constructor(spec: SourceSpec, options: OpenOptions) {
    this.#spec = spec;
    this.#options = options;
    this.#folder = cleanPath(spec.path ?? "");
    this.#host = new GitHost(spec);
    this.#clones = new GitClones(this.#host, this.#folder, options.partial);
    this.location = this.#host.url;
  }

  async update(last: GitState | undefined, retryPolicy: RetryPolicy): Promise<GitState> {
    const { commit, clone, ref } = await this.#findCommit(this.#depthFor(last), retryPolicy);
    // A build must not be refused for a shallow remote that has been given its history since.
    if (mustBeFresh(this.#options) && hasShallowFile(clone.repository)) await this.#clones.restore(clone, retryPolicy);
    const head = this.#spec.ref === undefined ? undefined : await this.#findHead(last, retryPolicy);
    const followed = this.#spec.scope === undefined ? undefined : ref?.match(/^refs\/heads\/(.+)/)?.[1];
    const branch = followed ?? this.#host.defaultBranch ?? last?.branch;
    const history = commit === last?.commit ? last.history : await this.#historyIn(clone, commit, retryPolicy);
    const tag = this.#historyTag(history);
    const historyStart = tag && (await this.#host.refs("branches and tags", retryPolicy)).get(`refs/tags/${tag}`);
    return { commit, within: clone.commit, head: head === commit ? undefined : head, branch, history, historyStart };
  }

  async open(state: GitState, retryPolicy: RetryPolicy): Promise<OpenSource> {
    const clone = await this.#clones.obtain({ commit: state.within, depth: this.#depthFor(state) }, retryPolicy);
    const tag = retryPolicy.offline ? undefined : this.#historyTag(state.history);
    if (
      tag &&
      (await resolveCommit(clone.repository, `refs/tags/${tag}`).catch(() => undefined)) !== state.historyStart
    ) {
      await this.#clones.restore(clone, retryPolicy);
    }
    const branch = this.#options.publishing ? state.branch : undefined;
    const location = { commit: state.commit, folder: this.#folder, branch, remote: publicRemote(this.location) };
    const [atRef, readFrom] = await this.#read(clone, retryPolicy, (repository) =>
      this.#openFolder({ ...location, repository }),
    );
    const later = state.head ? [await this.#rulesAt(state.head, atRef.tree.folder, retryPolicy)] : [];
    const source = withLaterRules(atRef, later, this.#options);
    let restoring: Promise<unknown> | undefined;
    const restore = async (error: unknown) => {
      restoring ??= this.#clones.restore(readFrom, defaultRetryPolicy()).finally(() => {
        restoring = undefined;
      });
      await restoring.catch((failure: unknown) => {
        throw new ContentError(`The cached copy is gone or damaged. ${describeError(failure)}`, undefined, {
          cause: error,
        });
      });
    };
    return { ...source, read: (files) => retry(() => source.read(files), { prepare: restore }) };
  }

  async #openFolder(git: GitLocation): Promise<TreeSource> {
    const named = await openCommit(git, this.#spec, this.#options);
    const folder = named.hasSkills || named.hidesAll || !git.folder ? undefined : await skillFolderAround(git);
    return folder === undefined ? named : openCommit({ ...git, folder }, this.#spec, this.#options);
  }

  async #historyIn(clone: Clone, commit: string, retryPolicy: RetryPolicy): Promise<string | undefined> {
    const { readRules } = await import("../../read/publishing/read-rules.ts");
    const [{ config }] = await this.#read(clone, retryPolicy, async (repository) =>
      readRules(await listCatalog({ repository, commit, folder: this.#folder })),
    );
    return config.history;
  }

  #historyTag(configured: string | undefined): string | undefined {
    const from = (this.#spec.scope === undefined ? this.#options.history : undefined) ?? configured;
    return from !== undefined && isMovable(from) ? from : undefined;
  }

  /** A cached commit opens while its host is down, and then obeys the default branch as it was last seen. */
  async #findHead(last: GitState | undefined, retryPolicy: RetryPolicy): Promise<string | undefined> {
    try {
      const commit = (await this.#host.refs("all", retryPolicy)).get("HEAD");
      return commit && (await this.#clones.obtain({ commit, ref: "HEAD", depth: "tip" }, retryPolicy)).commit;
    } catch (error) {
      const urlDigest = urlDigestOf(this.#spec, this.location);
      const seen = cachedSources().find((each) => each.urlDigest === urlDigest) as LastGood<GitState> | undefined;
      if (last || !seen || mustBeFresh(this.#options) || error instanceof AccessDeniedError) throw error;
      this.#options.onWarning?.(`Withdrawals since ${checkedAt(seen)} are not known: ${describeError(error)}`);
      return seen.state.head ?? seen.state.commit;
    }
  }

  async #rulesAt(commit: string, folder: string, retryPolicy: RetryPolicy): Promise<LaterRules> {
    const clone = await this.#clones.obtain({ commit, depth: "tip" }, retryPolicy);
    return (await this.#read(clone, retryPolicy, (repository) => rulesAt({ repository, commit, folder })))[0];
  }

  #depthFor(state: GitState | undefined): Depth {
    const { history, publishing } = this.#options;
    return history !== undefined || publishing || state?.history !== undefined ? "whole" : "tip";
  }

  /** The commit that the ref means, and a clone that holds it. A hash that is in the cache is not fetched again. */
  async #findCommit(depth: Depth, retryPolicy: RetryPolicy): Promise<{ commit: string; clone: Clone; ref?: string }> {
    const { ref } = this.#spec;
    // Anything shorter is as likely to be the name of a branch.
    const hash = ref?.match(/^[0-9a-f]{7,64}$/i)?.[0].toLowerCase();
    const pinned = hash && this.#clones.find({ commit: hash, depth });
    if (pinned) return { commit: pinned.commit, clone: pinned };
    const ancestor = hash && (await this.#clones.findAncestor(hash));
    if (ancestor) return ancestor;
    const found = await lookUpRef(this.#host, ref, retryPolicy);
    const clone = await this.#clones.obtain({ ...found, depth }, retryPolicy);
    return { commit: clone.commit, clone, ref: found.ref };
  }

  /** A failure of git itself, rather than of what the commit holds, means that the clone is damaged or lacks a file. */
  async #read<Result>(clone: Clone, retryPolicy: RetryPolicy, read: (repository: string) => Promise<Result>) {
    const from = async (used: Clone) => [await read(used.repository), used] as const;
    return from(clone).catch(async (error: unknown) => {
      if (error instanceof UserError) throw error;
      return from(await this.#clones.replacementFor(clone, retryPolicy));
    });
  }
}
