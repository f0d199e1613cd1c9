import { ContentError, describeError, UserError } from "../base/errors.ts";
import { retry } from "../base/retry.ts";
import type { Catalog } from "../model/catalog.ts";
import { openCatalog } from "../sources/open-catalog.ts";
import { isEmpty, type OpenOptions, type SourceSpec } from "../sources/source.ts";
import { RefreshSchedule } from "./schedule.ts";

export interface LiveOptions extends OpenOptions {
  /** How often to ask the sources for changes; folders are also watched. With 0, neither is done. */
  refreshMs?: number;
}

export const DEFAULT_REFRESH_MS = 5 * 60 * 1000;

/** When a request still fails after a refresh, no request triggers another refresh for this long. */
const RECOVERY_PAUSE_MS = 5000;

type Open = (options: Pick<OpenOptions, "onWarning"> & { foldersOnly: boolean }) => Promise<Catalog>;

/** What one caller sees of a live catalog. */
export type LiveView = Pick<LiveCatalog, "current" | "stale" | "use" | "onChange">;

export type ChangeListener = (after: Catalog, before: Catalog) => void;

/** The newest good catalog of some sources, for a process that keeps running. */
export class LiveCatalog {
  #current: Catalog;
  #failure: string | undefined;
  #warned = new Set<string>();
  #running: Promise<void> = Promise.resolve();
  #waiting: Promise<void> | undefined;
  #mustAskRemotes = false;
  #recovery: Promise<void> | undefined;
  #noRecoveryUntil = 0;
  #schedule: RefreshSchedule | undefined;
  readonly #open: Open;
  readonly #onWarning: OpenOptions["onWarning"];
  readonly #closing: AbortController;
  readonly #listeners = new Set<ChangeListener>();
  readonly #refreshListeners = new Set<() => void>();

  private constructor(first: Catalog, open: Open, closing: AbortController, onWarning: OpenOptions["onWarning"]) {
    this.#current = first;
    this.#open = open;
    this.#closing = closing;
    this.#onWarning = onWarning;
  }

  static async start(sources: readonly SourceSpec[], options: LiveOptions = {}): Promise<LiveCatalog> {
    const { refreshMs = DEFAULT_REFRESH_MS } = options;
    const closing = new AbortController();
    const following = { signal: closing.signal, opened: new Map() };
    const open: Open = ({ onWarning, foldersOnly }) =>
      openCatalog(sources, { ...options, onWarning, following: { ...following, foldersOnly } });

    const warned = new Set<string>();
    const onWarning = (message: string) => {
      warned.add(message);
      options.onWarning?.(message);
    };
    const live = new LiveCatalog(await open({ onWarning, foldersOnly: false }), open, closing, options.onWarning);
    live.#warned = warned;
    if (refreshMs > 0) live.#follow(refreshMs);
    return live;
  }

  get current(): Catalog {
    return this.#current;
  }

  /** Why `current` may be behind its sources. */
  get stale(): string | undefined {
    return this.#failure ?? this.#current.stale;
  }

  /** Runs `work` on one catalog. If the source changed meanwhile, refreshes and runs it once more. */
  use<Result>(work: (catalog: Catalog) => Result | Promise<Result>): Promise<Result> {
    const used = this.#current;
    const pauseRecovery = (error: unknown) => {
      if (error instanceof ContentError) this.#noRecoveryUntil = Date.now() + RECOVERY_PAUSE_MS;
      throw error;
    };
    const again = () => Promise.resolve(this.#current).then(work).catch(pauseRecovery);
    return retry((attempt) => (attempt === 1 ? work(used) : again()), {
      when: (error) => error instanceof ContentError && (this.#current !== used || Date.now() >= this.#noRecoveryUntil),
      prepare: () => this.#current === used && this.#recover(),
    });
  }

  /** Picks up every change made before the call. It never rejects: a failure shows in `stale`. */
  refresh(): Promise<void> {
    return this.#queue(false);
  }

  /** Calls the listener whenever `current` gets another revision. Returns a function that unsubscribes. */
  onChange(listener: ChangeListener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Calls the listener after every refresh, also one that failed or changed nothing. */
  onRefresh(listener: () => void): () => void {
    this.#refreshListeners.add(listener);
    return () => this.#refreshListeners.delete(listener);
  }

  /** Stops following the sources. `current` can still be read. */
  close(): void {
    this.#closing.abort();
    this.#schedule?.close();
  }

  /** Waits for the search index first, so that a refresh does not delay the first search. */
  async #follow(refreshMs: number): Promise<void> {
    await this.#current.searchIndex().catch(() => {});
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
    const previous = this.#current;
    try {
      const next = await this.#open({ onWarning: (message) => warnings.add(message), foldersOnly });
      if (isEmpty(next)) throw new UserError("The newest version has no skill that can be read.");
      await next.searchIndex(next.revision === previous.revision ? previous : undefined);
      this.#current = next;
      this.#failure = undefined;
    } catch (error) {
      this.#failure = `The last good catalog stays in service: ${describeError(error)}`;
      warnings.add(this.#failure);
    }
    if (this.#closing.signal.aborted) return;
    for (const message of warnings) if (!this.#warned.has(message)) this.#onWarning?.(message);
    // A stale remote that was skipped this time did not repeat its warning, so the old warnings still count.
    this.#warned = foldersOnly && this.#current.stale ? new Set([...this.#warned, ...warnings]) : warnings;
    this.#planNext(foldersOnly, performance.now() - startedAt);
    if (this.#current.revision !== previous.revision) this.#notify(previous);
    for (const listener of this.#refreshListeners) listener();
  }

  #planNext(foldersOnly: boolean, tookMs: number): void {
    this.#schedule?.after({ foldersOnly, tookMs, stale: this.stale !== undefined, folders: this.#current.folders });
  }

  #notify(previous: Catalog): void {
    for (const listener of this.#listeners) {
      try {
        listener(this.#current, previous);
      } catch (error) {
        this.#onWarning?.(describeError(error));
      }
    }
  }
}
