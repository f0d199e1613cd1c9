/** The result of one refresh. */
export interface RefreshResult {
  foldersOnly: boolean;
  stale: boolean;
  folders: readonly string[];
  tookMs: number;
}

/** A timer that is set for longer fires at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;
const FIRST_RETRY_MS = 5000;
/** An editor's save, or a checkout, is many events. */
const DEBOUNCE_MS = 100;
/** Starting a watch scans the folders, so it waits until the first request has been answered. */
const WATCH_AFTER_MS = 500;
const MIN_POLL_MS = 2000;
/** Folders that cannot be watched are polled, which may take at most this share of the time. */
const POLLING_SHARE = 1 / 30;

/** Decides when a live catalog refreshes: at an interval, sooner while it is stale, and when a folder changes. */
export class RefreshSchedule {
  readonly #intervalMs: number;
  readonly #refresh: (foldersOnly: boolean) => void;
  readonly #timers = new Map<"sources" | "folders" | "watch", NodeJS.Timeout>();
  #retryMs = FIRST_RETRY_MS;
  #watched = "";
  #watch: Promise<(() => void) | undefined> | undefined;
  #isPolling = false;

  constructor(intervalMs: number, refresh: (foldersOnly: boolean) => void) {
    this.#intervalMs = Math.min(intervalMs, MAX_TIMER_MS);
    this.#refresh = refresh;
  }

  after({ foldersOnly, stale, folders, tookMs }: RefreshResult): void {
    if (!foldersOnly) {
      this.#set("sources", stale ? Math.min(this.#retryMs, this.#intervalMs) : this.#intervalMs, () =>
        this.#refresh(false),
      );
      this.#retryMs = stale ? this.#retryMs * 2 : FIRST_RETRY_MS;
    }
    if (folders.join("\0") !== this.#watched) this.#watchInstead(folders);
    else if (this.#isPolling) this.#refreshFoldersIn(Math.max(MIN_POLL_MS, tookMs / POLLING_SHARE));
  }

  close(): void {
    for (const timer of this.#timers.values()) clearTimeout(timer);
    this.#watch?.then((stop) => stop?.());
    this.#watched = "";
  }

  #watchInstead(folders: readonly string[]): void {
    this.#watch?.then((stop) => stop?.());
    this.#watched = folders.join("\0");
    this.#isPolling = false;
    const onChange = () => this.#timers.has("folders") || this.#refreshFoldersIn(DEBOUNCE_MS);
    const onFailure = () => {
      this.#isPolling = true;
      this.#refreshFoldersIn(MIN_POLL_MS);
      return undefined;
    };
    this.#set("watch", WATCH_AFTER_MS, () => {
      const watching = import("./watch.ts").then(({ watchFolders }) => watchFolders(folders, { onChange, onFailure }));
      this.#watch = watching.catch(onFailure);
    });
  }

  #refreshFoldersIn(delayMs: number): void {
    this.#set("folders", delayMs, () => this.#refresh(true));
  }

  #set(name: "sources" | "folders" | "watch", delayMs: number, action: () => void): void {
    clearTimeout(this.#timers.get(name));
    const timer = setTimeout(() => {
      this.#timers.delete(name);
      action();
    }, delayMs);
    this.#timers.set(name, timer.unref());
  }
}
