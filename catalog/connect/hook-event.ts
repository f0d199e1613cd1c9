import type { SettingsFile } from "./files/settings-file.ts";
import type { FoundHook, HookList } from "./hook-list.ts";
import type { Settings } from "./settings.ts";

type Report = (file: SettingsFile, status: "added" | "updated" | "unchanged" | "removed") => void;

/** Our hooks for one event, in all the lists where the agent finds them. They belong in the first. */
export class HookEvent {
  readonly lists: HookList[];
  readonly #report: Report;

  constructor(lists: HookList[], report: Report) {
    this.lists = lists;
    this.#report = report;
  }

  get ours(): FoundHook[] {
    return this.lists.flatMap((list) => list.ours);
  }

  find(name: string): FoundHook | undefined {
    return this.ours.find(({ server }) => server === name);
  }

  /** Takes the place of the hook for the server `formerName`, if there is one. */
  set(hook: Settings, formerName: string): void {
    const [list] = this.lists as [HookList];
    const found = this.find(formerName);
    if (found?.list === list) {
      // A `shell` that an earlier command needed must not outlive it.
      const { shell: _, ...kept } = found.hook;
      const isChanged = list.file.set(found.path, kept.type === hook.type ? { ...kept, ...hook } : hook);
      this.#report(list.file, isChanged ? "updated" : "unchanged");
    } else {
      this.remove((other) => other === formerName);
      list.add(hook);
      this.#report(list.file, "added");
    }
  }

  remove(isLeaving: (server: string) => boolean): void {
    for (const found of this.ours.reverse()) {
      if (!isLeaving(found.server)) continue;
      found.list.remove(found);
      this.#report(found.list.file, "removed");
    }
  }
}
