import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { LockedSkill } from "../../../schema/lock.ts";
import { getOrAdd } from "../../base/collections.ts";
import { isInside, realPath, upwardsFrom } from "../../base/disk-paths.ts";
import { UserError } from "../../base/errors.ts";
import { isUrl, webOriginOf, withoutCredentials } from "../../base/repository-url.ts";
import { retry } from "../../base/retry.ts";
import type { Catalog } from "../../model/catalog.ts";
import { withoutTokenEnv } from "../../sources/named-sources.ts";
import { openCatalog } from "../../sources/open-catalog.ts";
import type { OpenOptions, SourceSpec } from "../../sources/source.ts";
import { findCheckout } from "../../tree/index.ts";
import { type LockedSource, sourceIn } from "../lock/locked-source.ts";
import type { Target } from "../target.ts";

/** Opens the sources that a lock names, each once. Only a source that the operator also named gets a token. */
export class SourceOpener {
  /** From `--from` or the environment. Empty when the operator named none. */
  readonly named: readonly SourceSpec[];
  readonly #root: string;
  readonly #options: OpenOptions;
  readonly #opened = new Map<string, Promise<Catalog>>();
  #hasReopened = false;

  constructor({ root }: Target, named: readonly SourceSpec[], options: OpenOptions = {}) {
    this.#root = root;
    // The current folder is a default and not a choice, so it vouches for nothing in a lock or in its own config.
    this.named = named.filter(({ isDefault }) => !isDefault);
    this.#options = { ...options, partial: true };
  }

  /** Whether a locked source is the first one that the operator named. */
  isNamed(source: string): boolean {
    const [first] = this.named;
    return first !== undefined && this.#isSame(first, source);
  }

  /** Runs `work` again if a source changed beneath it, as in a deploy. Sources are reopened only once in a run. */
  retrying<Result>(work: () => Promise<Result>): Promise<Result> {
    const reopen = () => {
      if (!this.#hasReopened) this.#opened.clear();
      this.#hasReopened = true;
    };
    return retry(work, { prepare: reopen });
  }

  /** The sources that were named, or else the current folder. */
  openOwn(specs: readonly SourceSpec[]): Promise<Catalog> {
    const checkSpec = specs[0]?.isDefault ? (spec: SourceSpec) => this.#restricted(spec) : undefined;
    return this.#once(specs, () => openCatalog(specs, { ...this.#options, checkSpec }));
  }

  /** The source as it is today. If it is a folder that this machine lacks, its repository is opened instead. */
  openLocked(entry: LockedSource & Pick<LockedSkill, "repository" | "folder">): Promise<Catalog> {
    const { source, scope, scopeSource, ref, repository, folder } = entry;
    const isElsewhere = !isUrl(source) && !existsSync(resolve(this.#root, source));
    if (isElsewhere && repository && !scope) return this.openRepository(repository, ref, folder);
    return this.#open({ ...entry, scope: scopeSource && scope });
  }

  openRepository(source: string, ref: string | undefined, subfolder: string | undefined): Promise<Catalog> {
    return this.#open({ source, ref, subfolder });
  }

  /** The source as it is today, but with the additional source of this skill at the locked commit. */
  openScopeAtCommit(entry: LockedSkill): Promise<Catalog> {
    return this.#open(entry, entry.commit);
  }

  #open(locked: LockedSource, scopeCommit?: string): Promise<Catalog> {
    const { source, ref, subfolder, scopeSource, scopeRef, scopeSubfolder } = locked;
    const scope = locked.scope?.split("/")[0];
    const specOf = (location: string, part: Pick<SourceSpec, "ref" | "path" | "scope">): SourceSpec => {
      const own = this.named.find((spec) => this.#isSame(spec, location));
      if (own) return { ...own, scope: undefined, page: undefined, ...part };
      return this.#restricted({ location: isUrl(location) ? location : resolve(this.#root, location), ...part });
    };
    const checkSpec = (spec: SourceSpec) => {
      const pinned = scopeCommit && spec.scope === scope ? { ...spec, ref: scopeCommit } : spec;
      // A config names sources and the variables that hold their tokens, so it is trusted only if the operator named it.
      return this.isNamed(source) ? pinned : this.#restricted(pinned);
    };
    return this.#once([sourceIn(locked), scopeCommit], async () => {
      const additional = scopeSource ? [specOf(scopeSource, { scope, ref: scopeRef, path: scopeSubfolder })] : [];
      return openCatalog([specOf(source, { ref, path: subfolder }), ...additional], { ...this.#options, checkSpec });
    });
  }

  #isSame({ location }: SourceSpec, source: string): boolean {
    return identityOf(location, ".") === identityOf(source, this.#root);
  }

  #once(what: unknown, open: () => Promise<Catalog>): Promise<Catalog> {
    return getOrAdd(this.#opened, JSON.stringify(what), open);
  }

  #restricted(spec: SourceSpec): SourceSpec {
    refuseUnsafeLocation(spec, this.#root);
    const [first] = this.named;
    const origin = webOriginOf(spec.location);
    const isSameOrigin = first && origin !== undefined && origin === webOriginOf(first.location);
    if (isSameOrigin) return { ...spec, token: first.token };
    const tokenAdvice = "a source in the lock gets SKILLQUAY_SOURCE_TOKEN only when --from names it";
    return spec.token ? withoutTokenEnv(spec) : { ...spec, tokenAdvice };
  }
}

function identityOf(location: string, base: string): string {
  return isUrl(location) ? withoutCredentials(location).replace(/(\.git)?\/*$/, "") : realPath(resolve(base, location));
}

function refuseUnsafeLocation({ location, path = "" }: SourceSpec, root: string): void {
  const refuse = (problem: string) => {
    throw new UserError(
      `The source ${withoutCredentials(location)} ${problem}.`,
      "If you trust it, name it with --from.",
    );
  };
  const url = location.includes("://") ? URL.parse(location) : null;
  if (location.includes("://") && !/^(https?|ssh|git|file):$/.test(url?.protocol ?? ""))
    refuse("has an unknown scheme");
  // Windows signs in to whichever host such a path names.
  if (/^[/\\]{2}/.test(location) || (url?.protocol === "file:" && (url.host || url.pathname.startsWith("//")))) {
    refuse("is a network share");
  }
  if (url && url.protocol !== "file:") return;

  // git obeys the config of any folder that looks like a repository, and a pull request can commit such a folder.
  const checkout = findCheckout(root) ?? root;
  const local = realPath(resolve(url ? fileURLToPath(url) : location, path));
  const inProject = [...upwardsFrom(local)].filter((folder) => isInside(folder, checkout));
  if (inProject.some(looksLikeGitDirectory)) refuse("lies in a bare git repository inside this project");
}

function looksLikeGitDirectory(folder: string): boolean {
  return existsSync(join(folder, "HEAD")) && ["objects", "commondir"].some((name) => existsSync(join(folder, name)));
}
