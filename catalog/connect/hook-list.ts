import { isDeepStrictEqual } from "node:util";
import { realPath } from "../base/disk-paths.ts";
import type { McpAgent } from "./agents.ts";
import type { Path } from "./files/document.ts";
import type { SettingsFile } from "./files/settings-file.ts";
import { listIn, type Settings, serverOfHook } from "./settings.ts";

type HookLocation = NonNullable<McpAgent["hook"]>;

const GAP = { hooks: [] };
const isGap = (group: unknown) => isDeepStrictEqual(group, GAP);

/** One of our hooks, and where it is in its file. */
export interface FoundHook {
  server: string;
  hook: Settings;
  group: number;
  index: number;
  path: Path;
}

/** An agent's hooks for one event: a list of groups, each with a list of hooks. */
export class HookList {
  readonly file: SettingsFile;
  readonly #event: Path;
  readonly #trustKey: string | undefined;
  readonly #openTrust: () => SettingsFile;

  /** `openTrust` gives the file in which the agent records which hooks the user trusts. */
  constructor(file: SettingsFile, { event, trustKey }: HookLocation, openTrust: () => SettingsFile) {
    this.file = file;
    this.#event = ["hooks", event];
    this.#trustKey = trustKey;
    this.#openTrust = openTrust;
  }

  get ours(): FoundHook[] {
    return this.#groups.flatMap((hooks, group) =>
      hooks.flatMap((hook, index) => {
        const server = serverOfHook(hook);
        return server
          ? { server, hook: hook as Settings, group, index, path: [...this.#event, group, "hooks", index] }
          : [];
      }),
    );
  }

  add(hook: Settings): void {
    const groups = listIn(this.file.get(this.#event));
    const gap = this.#trustKey ? groups.findIndex(isGap) : -1;
    this.file.set([...this.#event, gap < 0 ? groups.length : gap], { hooks: [hook] });
  }

  /** Where trust goes by position, a group that others follow stays, empty. That keeps colleagues' trust too. */
  remove({ group, index, path }: FoundHook): void {
    const groups = this.#groups;
    const size = groups[group]?.length ?? 0;
    if (size > 1) {
      this.file.remove(path);
      this.#moveTrustUp(group, index, size);
    } else if (!this.#trustKey) this.file.remove([...this.#event, group]);
    else if (group < groups.length - 1) this.file.set([...this.#event, group], GAP);
    else {
      do this.file.remove([...this.#event, group--]);
      while (isGap(this.file.get([...this.#event, group])));
    }
  }

  /** A group can have no gap, so the trust of the hooks after a removed one moves up with them. */
  #moveTrustUp(group: number, removed: number, size: number): void {
    if (!this.#trustKey || removed === size - 1) return;
    const [trust, { path }] = [this.#openTrust(), this.file.address];
    for (const file of new Set([path, realPath(path)])) {
      const keyAt = (index: number) => `${file}:${this.#trustKey}:${group}:${index}`;
      for (let index = removed; index < size; index++) {
        const record = ["hooks", "state", keyAt(index)];
        if (trust.get(record) === undefined) continue;
        if (index === removed) trust.remove(record);
        else trust.rename(record, keyAt(index - 1));
      }
    }
  }

  get #groups(): unknown[][] {
    return listIn(this.file.get(this.#event)).map((group) => listIn((group as Settings | null)?.hooks));
  }
}
