import { ContentError, describeError, UserError } from "../../base/errors.ts";
import { cleanPath } from "../../base/paths.ts";
import { publicRemote } from "../../base/repository-url.ts";
import { retry } from "../../base/retry.ts";
import { listCommit } from "../../tree/commit.ts";
import { openRemote, type Remote } from "../remote/open-remote.ts";
import { defaultRetryPolicy, type RetryPolicy } from "../remote/retry-policy.ts";
import type { OpenKind, OpenOptions, OpenSource, SourceSpec } from "../source.ts";
import { catalogInCommit } from "../tree/find-root.ts";
import { openCommit } from "../tree/open-tree.ts";
import { type Clone, type Depth, GitClones, isShallow } from "./clones.ts";
import { GitHost } from "./host.ts";
import { lookUpRef } from "./ref.ts";

interface GitState {
  commit: string;
  /** The commit whose clone holds it: itself, or a descendant. */
  within: string;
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
    const { commit, clone } = await this.#locate(this.#depthFor(last), retryPolicy);
    // A build must not be refused for a shallow remote that has been given its history since.
    const { publishing, following } = this.#options;
    if (publishing && !following && isShallow(clone)) await this.#clones.restore(clone, retryPolicy);
    if (commit === last?.commit) return { ...last, within: clone.commit };

    const { readConfig } = await import("../../read/config.ts");
    const config = await this.#readOrRestore(clone, retryPolicy, async ({ repository }) =>
      readConfig(await listCommit(repository, commit, await catalogInCommit(repository, commit, this.#folder))),
    );
    return { commit, within: clone.commit, hasHistory: config.history !== undefined };
  }

  async open(state: GitState, retryPolicy: RetryPolicy): Promise<OpenSource> {
    const clone = await this.#clones.obtain({ commit: state.within, depth: this.#depthFor(state) }, retryPolicy);
    const location = { commit: state.commit, folder: this.#folder, remote: publicRemote(this.location) };
    const source = await this.#readOrRestore(clone, retryPolicy, ({ repository }) =>
      openCommit({ ...location, repository }, this.#spec, this.#options),
    );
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

  #depthFor(state: GitState | undefined): Depth {
    const { history, publishing } = this.#options;
    return history !== undefined || publishing || state?.hasHistory ? "whole" : "tip";
  }

  /** The commit that the ref means, and a clone that holds it. A hash that is in the cache needs no network. */
  async #locate(depth: Depth, retryPolicy: RetryPolicy): Promise<{ commit: string; clone: Clone }> {
    const { ref } = this.#spec;
    // Anything shorter is as likely to be the name of a branch.
    const hash = ref?.match(/^[0-9a-f]{7,64}$/i)?.[0].toLowerCase();
    const pinned = hash && this.#clones.find({ commit: hash, depth });
    if (pinned) return { commit: pinned.commit, clone: pinned };
    const ancestor = hash && (await this.#clones.findAncestor(hash));
    if (ancestor) return ancestor;
    const clone = await this.#clones.obtain({ ...(await lookUpRef(this.#host, ref, retryPolicy)), depth }, retryPolicy);
    return { commit: clone.commit, clone };
  }

  /** A failure of git itself, rather than of what the commit holds, means that the clone is damaged. */
  #readOrRestore<Result>(clone: Clone, retryPolicy: RetryPolicy, read: (clone: Clone) => Promise<Result>) {
    const prepare = () => this.#clones.restore(clone, retryPolicy);
    return retry(() => read(clone), { when: (error) => !(error instanceof UserError), prepare });
  }
}
