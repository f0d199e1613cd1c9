import { isDeepStrictEqual } from "node:util";
import { realPath } from "../base/disk-paths.ts";
import type { HookSettings } from "./agents.ts";
import type { Path } from "./files/document.ts";
import type { SettingsFile } from "./files/settings-file.ts";
import { listIn, type Settings, serverOfHook } from "./settings.ts";

const GAP = { hooks: [] };
const isGap = (group: unknown) => isDeepStrictEqual(group, GAP);

/** One of our hooks, and where it is. */
export interface FoundHook {
  server: string;
  hook: Settings;
  list: HookList;
  group: number;
  index: number;
  path: Path;
}

/** An agent's hooks for one event: a list of groups, each with a list of hooks. In a flat list, each hook is a group. */
export class HookList {
  readonly file: SettingsFile;
  readonly #settings: HookSettings;
  readonly #event: Path;
  readonly #openTrust: () => SettingsFile;

  /** `openTrust` gives the file in which the agent records which hooks the user trusts. */
  constructor(file: SettingsFile, settings: HookSettings, openTrust: () => SettingsFile) {
    this.file = file;
    this.#settings = settings;
    this.#event = ["hooks", settings.event];
    this.#openTrust = openTrust;
  }

  get ours(): FoundHook[] {
    return this.#groupsIn(this.file.get(this.#event)).flatMap((hooks, group) =>
      hooks.flatMap((hook, index) => {
        const server = serverOfHook(hook);
        const path = [...this.#event, group, ...(this.#settings.isFlat ? [] : ["hooks", index])];
        return server ? { server, hook: hook as Settings, list: this, group, index, path } : [];
      }),
    );
  }

  /** Whether the file has a hook that is not ours, for any event. */
  get hasOthers(): boolean {
    return this.#inFile.some((hook) => !serverOfHook(hook));
  }

  get #inFile(): unknown[] {
    return Object.values(this.file.get(["hooks"]) ?? {}).flatMap((event) => this.#groupsIn(event).flat());
  }

  add(hook: Settings): void {
    const { defaults = {}, isFlat, trustKey } = this.#settings;
    for (const [key, value] of Object.entries(defaults)) {
      if (this.file.get([key]) === undefined) this.file.set([key], value);
      else if (this.#inFile.length === 0) this.file.markAsFound([key]);
    }
    const groups = listIn(this.file.get(this.#event));
    const gap = trustKey ? groups.findIndex(isGap) : -1;
    this.file.set([...this.#event, gap < 0 ? groups.length : gap], isFlat ? hook : { hooks: [hook] });
  }

  /** Where trust goes by position, a group that others follow stays, empty. That keeps colleagues' trust too. */
  remove({ group, index, path }: FoundHook): void {
    const { defaults = {}, trustKey } = this.#settings;
    const groups = this.#groupsIn(this.file.get(this.#event));
    const size = groups[group]?.length ?? 0;
    if (size > 1) {
      this.file.remove(path);
      this.#moveTrustUp(group, index, size);
    } else if (!trustKey) this.file.remove([...this.#event, group]);
    else if (group < groups.length - 1) this.file.set([...this.#event, group], GAP);
    else {
      do this.file.remove([...this.#event, group--]);
      while (isGap(this.file.get([...this.#event, group])));
    }
    if (this.#inFile.length === 0) for (const key of Object.keys(defaults)) this.file.remove([key]);
  }

  /** A group can have no gap, so the trust of the hooks after a removed one moves up with them. */
  #moveTrustUp(group: number, removed: number, size: number): void {
    const { trustKey } = this.#settings;
    if (!trustKey || removed === size - 1) return;
    const [trust, { path }] = [this.#openTrust(), this.file.address];
    for (const file of new Set([path, realPath(path)])) {
      const keyAt = (index: number) => `${file}:${trustKey}:${group}:${index}`;
      for (let index = removed; index < size; index++) {
        const record = ["hooks", "state", keyAt(index)];
        if (trust.get(record) === undefined) continue;
        if (index === removed) trust.remove(record);
        else trust.rename(record, keyAt(index - 1));
      }
    }
  }

  #groupsIn(event: unknown): unknown[][] {
    return listIn(event).map((group) => (this.#settings.isFlat ? [group] : listIn((group as Settings | null)?.hooks)));
  }
}
