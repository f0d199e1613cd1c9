import { ContentError, describeError, UserError } from "../../base/errors.ts";
import { cleanPath } from "../../base/paths.ts";
import { publicRemote } from "../../base/repository-url.ts";
import { retry } from "../../base/retry.ts";
import { cachedSources, checkedAt, type LastGood } from "../../cache/last-good.ts";
import type { Withdrawal } from "../../model/withdrawals.ts";
import { AccessDeniedError } from "../remote/credentials.ts";
import { openRemote, type Remote } from "../remote/open-remote.ts";
import { defaultRetryPolicy, type RetryPolicy } from "../remote/retry-policy.ts";
import type { OpenKind, OpenOptions, OpenSource, SourceSpec } from "../source.ts";
import { withdrawalsAt, withLaterWithdrawals } from "../tree/default-branch.ts";
import { listCatalog, openCommit } from "../tree/open-tree.ts";
import { type Clone, type Depth, GitClones, isShallow } from "./clones.ts";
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
  /** Its config publishes past versions. */
  hasHistory: boolean;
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
    this.#clones = new GitClones(this.#host);
    this.location = this.#host.url;
  }

  async update(last: GitState | undefined, retryPolicy: RetryPolicy): Promise<GitState> {
    const { commit, clone, ref } = await this.#locate(this.#depthFor(last), retryPolicy);
    // A build must not be refused for a shallow remote that has been given its history since.
    const { publishing, following } = this.#options;
    if (publishing && !following && isShallow(clone)) await this.#clones.restore(clone, retryPolicy);
    const head = this.#spec.ref === undefined ? undefined : await this.#locateHead(last, retryPolicy);
    const followed = this.#spec.scope === undefined ? undefined : ref?.match(/^refs\/heads\/(.+)/)?.[1];
    const branch = followed ?? this.#host.defaultBranch ?? last?.branch;
    const state = { commit, within: clone.commit, head: head === commit ? undefined : head, branch };
    if (commit === last?.commit) return { ...state, hasHistory: last.hasHistory };

    const { readRules } = await import("../../read/read-rules.ts");
    const { config } = await this.#readOrRestore(clone, retryPolicy, async ({ repository }) =>
      readRules(await listCatalog({ repository, commit, folder: this.#folder })),
    );
    return { ...state, hasHistory: config.history !== undefined };
  }

  async open(state: GitState, retryPolicy: RetryPolicy): Promise<OpenSource> {
    const clone = await this.#clones.obtain({ commit: state.within, depth: this.#depthFor(state) }, retryPolicy);
    const branch = this.#options.publishing ? state.branch : undefined;
    const location = { commit: state.commit, folder: this.#folder, branch, remote: publicRemote(this.location) };
    const atRef = await this.#readOrRestore(clone, retryPolicy, ({ repository }) =>
      openCommit({ ...location, repository }, this.#spec, this.#options),
    );
    const later = state.head ? await this.#withdrawalsAt(state.head, atRef.root, retryPolicy) : [];
    const source = withLaterWithdrawals(atRef, later, this.#options);
    let restoring: Promise<unknown> | undefined;
    const restore = async (error: unknown) => {
      restoring ??= this.#clones.restore(clone, defaultRetryPolicy()).finally(() => {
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

  /** A cached commit opens while its host is down, and then obeys the default branch as it was last seen. */
  async #locateHead(last: GitState | undefined, retryPolicy: RetryPolicy): Promise<string | undefined> {
    try {
      const commit = (await this.#host.refs("all", retryPolicy)).get("HEAD");
      return commit && (await this.#clones.obtain({ commit, ref: "HEAD", depth: "tip" }, retryPolicy)).commit;
    } catch (error) {
      const { publishing, following, onWarning } = this.#options;
      const seen = cachedSources().find(({ location }) => location === this.location) as LastGood<GitState> | undefined;
      if (last || !seen || (publishing && !following) || error instanceof AccessDeniedError) throw error;
      onWarning?.(`Withdrawals since ${checkedAt(seen)} are not known: ${describeError(error)}`);
      return seen.state.head ?? seen.state.commit;
    }
  }

  async #withdrawalsAt(commit: string, folder: string, retryPolicy: RetryPolicy): Promise<Withdrawal[]> {
    const clone = await this.#clones.obtain({ commit, depth: "tip" }, retryPolicy);
    return this.#readOrRestore(clone, retryPolicy, ({ repository }) => withdrawalsAt({ repository, commit, folder }));
  }

  #depthFor(state: GitState | undefined): Depth {
    const { history, publishing } = this.#options;
    return history !== undefined || publishing || state?.hasHistory ? "whole" : "tip";
  }

  /** The commit that the ref means, and a clone that holds it. A hash that is in the cache is not fetched again. */
  async #locate(depth: Depth, retryPolicy: RetryPolicy): Promise<{ commit: string; clone: Clone; ref?: string }> {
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

  /** A failure of git itself, rather than of what the commit holds, means that the clone is damaged. */
  #readOrRestore<Result>(clone: Clone, retryPolicy: RetryPolicy, read: (clone: Clone) => Promise<Result>) {
    const prepare = () => this.#clones.restore(clone, retryPolicy);
    return retry(() => read(clone), { when: (error) => !(error instanceof UserError), prepare });
  }
}
