import QuickLRU from "quick-lru";
import { getOrAdd } from "../base/collections.ts";
import { digestOf } from "../base/digest.ts";
import { Catalog } from "../model/catalog.ts";
import { withoutMentionsOf } from "../model/publishing/restricted-sources.ts";
import { merge } from "./merge.ts";
import type { Additional } from "./open-additional.ts";
import { openIndex } from "./open-index.ts";
import { configured, type OpenSource, restrictedScopesIn } from "./source.ts";

/** A caller's groups. "all" is for the operator's log. */
export type Groups = readonly string[] | "all";

/** The cache holds up to twice as many. */
const MAX_VIEWS = 16;

/**
 * The catalogs that one state of the sources gives to different callers. Each is merged and indexed from the sources
 * that its callers may see, so nothing has to be filtered out later.
 */
export class CatalogViews {
  /** For callers with no groups, and for every command but `serve` with sign-in. */
  readonly unrestricted: Catalog;
  /** Differs whenever any caller's catalog does. */
  readonly revision: string;
  readonly #first: OpenSource;
  readonly #additional: readonly Additional[];
  readonly #restrictedScopes: readonly string[];
  readonly #views = new QuickLRU<string, Catalog>({ maxSize: MAX_VIEWS });

  constructor(first: OpenSource, additional: readonly Additional[], restrictedScopes = restrictedScopesIn(first)) {
    this.#restrictedScopes = restrictedScopes;
    this.#first = first;
    this.#additional = additional;
    this.unrestricted = this.#combine([]);
    const states = additional.map(({ spec, snapshot }) => [spec.scope, spec.groups, snapshot.revision]);
    this.revision = digestOf(JSON.stringify([this.unrestricted.revision, first.revision, states]));
  }

  /** Whether a config lists a restricted source, even one that was not opened. */
  get hasRestrictions(): boolean {
    return this.#restrictedScopes.length > 0;
  }

  get isStale(): boolean {
    return Boolean(this.#first.stale) || this.#additional.some(({ snapshot }) => snapshot.stale);
  }

  /** All that were read from this machine. */
  get folders(): string[] {
    return foldersOf(this.#first, this.#additional);
  }

  /** The scopes of the restricted sources that these groups open. */
  scopesFor(groups: Groups): string[] {
    const isMember = (group: string) => groups === "all" || groups.includes(group);
    return this.#additional.flatMap(({ spec }) => (spec.groups?.some(isMember) ? spec.scope : []));
  }

  /** Callers who see the same sources share a catalog, whatever other groups they are in. */
  forGroups(groups: Groups): Catalog {
    const scopes = this.scopesFor(groups);
    if (scopes.length === 0) return this.unrestricted;
    return getOrAdd(this.#views, scopes.join(), () => this.#combine(scopes));
  }

  /** What is safe to serve while nobody can tell which of the config's sources are restricted. */
  withoutListedSources(): CatalogViews {
    const listed = this.#additional.filter(({ spec }) => spec.isListed);
    if (listed.length === 0) return this;
    const restrictedScopes = [...this.#restrictedScopes, ...listed.map(({ spec }) => spec.scope)];
    const named = this.#additional.filter(({ spec }) => !spec.isListed);
    return new CatalogViews(this.#first, named, restrictedScopes);
  }

  #combine(openScopes: readonly string[]): Catalog {
    const first = this.#first;
    const visible = this.#additional.filter(({ spec: { scope, groups } }) => !groups || openScopes.includes(scope));
    // The first config is applied last, since it may speak of any source's skills.
    const folders = foldersOf(first, visible);
    const snapshot = configured({ ...merge(first, visible), folders, config: first.config });
    const hidden = this.#restrictedScopes.filter((scope) => !visible.some(({ spec }) => spec.scope === scope));
    if (hidden.length === 0) return new Catalog(snapshot, openIndex);

    const manifest = withoutMentionsOf(hidden, snapshot.manifest);
    // The first source's revision also changes with what its config says of hidden skills.
    return new Catalog({ ...snapshot, manifest, revision: digestOf(JSON.stringify(manifest)) }, openIndex);
  }
}

function foldersOf(first: OpenSource, additional: readonly Additional[]): string[] {
  return [first, ...additional.map(({ snapshot }) => snapshot)].flatMap(({ folder }) => folder ?? []);
}
