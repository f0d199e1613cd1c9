import { groupBy } from "../base/collections.ts";
import { ContentError, describeError, UserError } from "../base/errors.ts";
import { retry } from "../base/retry.ts";
import type { Catalog } from "../model/catalog.ts";
import { omissionsOfSkills } from "../model/omissions.ts";
import { SourceListError } from "../model/publishing/restricted-sources.ts";
import { openViews } from "../sources/open-catalog.ts";
import { isEmpty, type OpenOptions, type SourceSpec } from "../sources/source.ts";
import type { CatalogViews, Groups } from "../sources/views.ts";
import { RefreshSchedule } from "./schedule.ts";

export interface LiveOptions extends OpenOptions {
  /** How often to ask the sources for changes; folders are also watched. With 0, neither is done. */
  refreshMs?: number;
}

export const DEFAULT_REFRESH_MS = 5 * 60 * 1000;

/** When a request still fails after a refresh, no request triggers another refresh for this long. */
const RECOVERY_PAUSE_MS = 5000;

type ChangeListener = (after: Catalog, before: Catalog) => void;

/** What one caller sees of a live catalog. */
export type LiveView = Pick<LiveCatalog, "current" | "stale" | "use" | "onChange">;

/** The newest good catalog of some sources, for a process that keeps running. See `viewFor` for groups. */
export class LiveCatalog {
  /** Set by `start`. */
  #views!: CatalogViews;
  /** Why the last refresh failed, for the operator and for callers. */
  #failure: { reason: string; forCallers: string } | undefined;
  #warned = new Set<string>();
  #running: Promise<void> = Promise.resolve();
  #waiting: Promise<void> | undefined;
  #mustAskRemotes = false;
  #recovery: Promise<void> | undefined;
  #noRecoveryUntil = 0;
  #schedule: RefreshSchedule | undefined;
  readonly #sources: readonly SourceSpec[];
  readonly #options: LiveOptions;
  readonly #opened = new Map<string, unknown>();
  readonly #closing = new AbortController();
  /** One with no groups hears of every refresh. The others hear only of changes to the catalog that they see. */
  readonly #listeners = new Set<{ listener: ChangeListener; groups?: Groups }>();

  private constructor(sources: readonly SourceSpec[], options: LiveOptions) {
    this.#sources = sources;
    this.#options = options;
  }

  static async start(sources: readonly SourceSpec[], options: LiveOptions = {}): Promise<LiveCatalog> {
    const { refreshMs = DEFAULT_REFRESH_MS } = options;
    const live = new LiveCatalog(sources, options);
    live.#views = await live.#open(false, (message) => {
      live.#warned.add(message);
      options.onWarning?.(message);
    });
    if (refreshMs > 0) live.#follow(refreshMs);
    return live;
  }

  /** Without the restricted sources. */
  get current(): Catalog {
    return this.#views.unrestricted;
  }

  /** Why `current` may be behind its sources. */
  get stale(): string | undefined {
    return this.#failure?.reason ?? this.current.stale;
  }

  /** Runs `work` on one catalog. If the source changed meanwhile, refreshes and runs it once more. */
  use<Result>(work: (catalog: Catalog) => Result | Promise<Result>, groups: Groups = []): Promise<Result> {
    const used = this.#views;
    const pauseRecovery = (error: unknown) => {
      if (error instanceof ContentError) this.#noRecoveryUntil = Date.now() + RECOVERY_PAUSE_MS;
      throw error;
    };
    const again = () => Promise.resolve(this.#views.forGroups(groups)).then(work).catch(pauseRecovery);
    return retry((attempt) => (attempt === 1 ? work(used.forGroups(groups)) : again()), {
      when: (error) => error instanceof ContentError && (this.#views !== used || Date.now() >= this.#noRecoveryUntil),
      prepare: () => this.#views === used && this.#recover(),
    });
  }

  /** The catalog as a caller in these groups sees it. */
  viewFor(groups: Groups): LiveView {
    const live = this;
    return {
      get current() {
        return live.#views.forGroups(groups);
      },
      get stale() {
        return live.#failure?.forCallers ?? this.current.stale;
      },
      use: (work) => live.use(work, groups),
      onChange: (listener) => live.#listen({ listener, groups }),
    };
  }

  /** Picks up every change made before the call. It never rejects: a failure shows in `stale`. */
  refresh(): Promise<void> {
    return this.#queue(false);
  }

  /** Calls the listener whenever `current` gets another revision. Returns a function that unsubscribes. */
  onChange(listener: ChangeListener): () => void {
    return this.#listen({ listener, groups: [] });
  }

  /** Calls the listener after every refresh, also one that failed or changed nothing. */
  onRefresh(listener: () => void): () => void {
    return this.#listen({ listener });
  }

  /** Stops following the sources. `current` can still be read. */
  close(): void {
    this.#closing.abort();
    this.#schedule?.close();
  }

  async #open(foldersOnly: boolean, onWarning: (message: string) => void): Promise<CatalogViews> {
    const following = { signal: this.#closing.signal, opened: this.#opened, foldersOnly };
    const views = await openViews(this.#sources, { ...this.#options, onWarning, following });
    for (const omission of omissionsOfSkills(views.forGroups("all").manifest)) onWarning(omission);
    return views;
  }

  #listen(entry: { listener: ChangeListener; groups?: Groups }): () => void {
    this.#listeners.add(entry);
    return () => this.#listeners.delete(entry);
  }

  #notify(next: CatalogViews, previous: CatalogViews): void {
    const entries = [...this.#listeners].filter(({ groups }) => !groups || next.revision !== previous.revision);
    // Listeners with the same catalogs go one after another, so that each catalog is built only once.
    const batches = groupBy(entries, ({ groups = [] }) => `${previous.scopesFor(groups)} ${next.scopesFor(groups)}`);
    for (const { listener, groups } of [...batches.values()].flat()) {
      const [after, before] = [next.forGroups(groups ?? []), previous.forGroups(groups ?? [])];
      try {
        if (!groups || after.revision !== before.revision) listener(after, before);
      } catch (error) {
        this.#options.onWarning?.(describeError(error));
      }
    }
  }

  /** Waits for the search index first, so that a refresh does not delay the first search. */
  async #follow(refreshMs: number): Promise<void> {
    await this.current.searchIndex().catch(() => {});
    if (this.#closing.signal.aborted) return;
    this.#schedule = new RefreshSchedule(refreshMs, (foldersOnly) => this.#queue(foldersOnly));
    this.#planNext(false, 0);
  }

  #recover(): Promise<void> {
    this.#recovery ??= this.refresh().finally(() => {
      this.#recovery = undefined;
    });
    return this.#recovery;
  }

  /** One refresh runs at a time, and all who ask meanwhile share the next. */
  #queue(foldersOnly: boolean): Promise<void> {
    this.#mustAskRemotes ||= !foldersOnly;
    this.#waiting ??= this.#running.then(() => {
      const asksRemotes = this.#mustAskRemotes;
      this.#mustAskRemotes = false;
      this.#waiting = undefined;
      return this.#closing.signal.aborted ? undefined : this.#update(!asksRemotes);
    });
    this.#running = this.#waiting;
    return this.#waiting;
  }

  async #update(foldersOnly: boolean): Promise<void> {
    const startedAt = performance.now();
    const warnings = new Set<string>();
    const previous = this.#views;
    try {
      const next = await this.#open(foldersOnly, (message) => warnings.add(message));
      const { unrestricted } = next;
      if (isEmpty(unrestricted))
        throw new UserError(
          "The newest version has no skill that can be read.",
          omissionsOfSkills(unrestricted.manifest)[0],
        );
      await unrestricted.searchIndex(unrestricted.revision === this.current.revision ? this.current : undefined);
      this.#views = next;
      this.#failure = undefined;
    } catch (error) {
      warnings.add(this.#fail(error));
    }
    if (this.#closing.signal.aborted) return;
    for (const message of warnings) if (!this.#warned.has(message)) this.#options.onWarning?.(message);
    // A stale remote that was skipped this time did not repeat its warning, so the old warnings still count.
    this.#warned = foldersOnly && this.#views.isStale ? new Set([...this.#warned, ...warnings]) : warnings;
    this.#planNext(foldersOnly, performance.now() - startedAt);
    this.#notify(this.#views, previous);
  }

  /** Records a failed refresh, and returns the operator's warning. */
  #fail(error: unknown): string {
    // The config may have been edited to restrict a source that the last good catalog gives to everyone.
    const mayRestrict = error instanceof SourceListError;
    if (mayRestrict) this.#views = this.#views.withoutListedSources();
    const outcome = `The last good catalog stays in service${mayRestrict ? ", without the config's sources" : ""}`;
    const reason = `${outcome}: ${describeError(error)}`;
    // An error can quote the config.
    const isSecret = mayRestrict || this.#views.hasRestrictions;
    this.#failure = { reason, forCallers: isSecret ? "The last refresh failed; the server's log says why." : reason };
    return reason;
  }

  #planNext(foldersOnly: boolean, tookMs: number): void {
    const { isStale, folders } = this.#views;
    this.#schedule?.after({ foldersOnly, tookMs, stale: isStale || this.#failure !== undefined, folders });
  }
}
