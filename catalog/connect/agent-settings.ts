import { UserError } from "../base/errors.ts";
import type { Target } from "../install/target.ts";
import type { McpAgent, SettingsLocation } from "./agents.ts";
import type { Path } from "./files/format.ts";
import { SettingsFile } from "./files/settings-file.ts";
import { addressOf } from "./locations.ts";
import { entryFor, hookFor, isOurHook, SERVER_NAME, type Server, type Settings } from "./settings.ts";

/** What happened to one setting. */
export interface Change {
  /** The file, as messages show it. */
  file: string;
  setting: string;
  status: "added" | "updated" | "unchanged" | "removed";
  /** The keys of an earlier entry that the new one does not have. */
  droppedKeys?: string[];
}

/** One agent's files for a project or the user. Nothing is written before `save`, so a refusal changes none of them. */
export class AgentSettings {
  readonly changes: Change[] = [];
  readonly #agent: McpAgent;
  readonly #target: Target;
  readonly #files = new Map<string, SettingsFile>();

  constructor(agent: McpAgent, target: Target) {
    this.#agent = agent;
    this.#target = target;
  }

  connect(server: Server, { withHook }: { withHook: boolean }): void {
    const { servers, defaults = {} } = this.#agent;
    const [file, path] = [this.#open(servers), [servers.key, SERVER_NAME]];
    const [before, entry] = [file.get(path) as Settings | undefined, entryFor(this.#agent, server)];
    const hasSameUrl = entry.url !== undefined && entry.url === (before?.url ?? before?.httpUrl);
    if (before !== undefined && !isOurEntry(before) && !hasSameUrl) {
      throw new UserError(
        `${file.address.shown} has another server called "${SERVER_NAME}".`,
        "It was left as it is. Rename or remove that server, and run this again.",
      );
    }
    const after = before && isSameServer(before, entry) ? withUsersAdditions(entry, before) : entry;
    const droppedKeys = Object.keys(before ?? {}).filter((key) => !(key in after));
    for (const [key, value] of Object.entries(defaults)) {
      if (file.get([key]) === undefined) this.#set(file, [key], value, { setting: key });
    }
    this.#set(file, path, after, { setting: "the server", droppedKeys });
    this.#setHook(withHook ? hookFor(this.#agent, server) : undefined);
  }

  disconnect(): void {
    const { servers, defaults = {} } = this.#agent;
    const [file, path] = [this.#open(servers), [servers.key, SERVER_NAME]];
    this.#setHook(undefined);
    if (!isOurEntry(file.get(path))) return;
    for (const [key, value] of Object.entries(defaults)) if (file.get([key]) === value) this.#remove(file, [key], key);
    this.#remove(file, path, "the server");
  }

  /** The files that `save` deletes, as messages show them. */
  get obsoleteFiles(): string[] {
    return [...this.#files.values()].filter((file) => file.isObsolete).map(({ address }) => address.shown);
  }

  hasHook(): boolean {
    return this.#findHook()?.path !== undefined;
  }

  save(): void {
    // The hook's file goes first, so that a failure never leaves an old hook calling a new server.
    for (const file of [...this.#files.values()].reverse()) file.save();
  }

  #setHook(hook: Settings | undefined): void {
    const found = this.#findHook();
    if (!found) return;
    const { file, path, isAlone, end } = found;
    const setting = "the hook";
    if (hook && path) this.#set(file, path, { ...(file.get(path) as Settings), ...hook }, { setting });
    else if (hook) this.#set(file, end, { hooks: [hook] }, { setting });
    else if (path) this.#remove(file, isAlone ? path.slice(0, -2) : path, setting);
  }

  /** An event has a list of groups, and each group a list of hooks. `end` is where a new group would go. */
  #findHook(): { file: SettingsFile; end: Path; path?: Path; isAlone?: boolean } | undefined {
    const { hook } = this.#agent;
    if (!hook) return undefined;
    const [file, event] = [this.#open(hook), ["hooks", hook.event]];
    const groups = listIn(file.get(event));
    const end = [...event, groups.length];
    for (const [group, value] of groups.entries()) {
      const hooks = listIn((value as Settings | null)?.hooks);
      const index = hooks.findIndex(isOurHook);
      if (index >= 0) return { file, end, path: [...event, group, "hooks", index], isAlone: hooks.length === 1 };
    }
    return { file, end };
  }

  #set(file: SettingsFile, path: Path, value: unknown, change: Pick<Change, "setting" | "droppedKeys">): void {
    const isNew = file.get(path) === undefined;
    const status = !file.set(path, value) ? "unchanged" : isNew ? "added" : "updated";
    this.changes.push({ file: file.address.shown, status, ...change });
  }

  #remove(file: SettingsFile, path: Path, setting: string): void {
    file.remove(path);
    this.changes.push({ file: file.address.shown, status: "removed", setting });
  }

  #open(location: SettingsLocation): SettingsFile {
    const address = addressOf(location, this.#target);
    const file = this.#files.get(address.path) ?? new SettingsFile(address);
    this.#files.set(address.path, file);
    return file;
  }
}

const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Also true of an entry that was written by hand. */
function isOurEntry(entry: unknown): boolean {
  const { command, args, headers, http_headers } = (entry ?? {}) as Settings;
  const isOurProgram = [command, ...listIn(args)].some((word) => /(^|[/\\])skillquay(\.\w+)?$/.test(String(word)));
  return isOurProgram || Object.values(headers ?? http_headers ?? {}).includes("skillquay");
}

function serveArguments({ args }: Settings): unknown[] {
  return listIn(args).slice(listIn(args).indexOf("serve") + 1);
}

/** The user may have added options after ours, such as `--usage-log FILE`. */
function isSameServer(before: Settings, entry: Settings): boolean {
  if (entry.url) return before.url === entry.url;
  const [theirs, ours] = [serveArguments(before), serveArguments(entry)];
  const next = String(theirs[ours.length] ?? "--");
  return ours.every((word, index) => word === theirs[index]) && /^--(?!ref|history)|^--refresh/.test(next);
}

/** Only for the same server: what the user added may be a token, which another server must not get. */
function withUsersAdditions(entry: Settings, before: Settings): Settings {
  const merged = Object.entries(entry).map(([key, ours]) => {
    const theirs = before[key];
    if (key === "args") return [key, [...listIn(ours), ...serveArguments(before).slice(serveArguments(entry).length)]];
    if (Array.isArray(ours)) return [key, [...new Set([...listIn(theirs), ...ours])]];
    if (typeof ours === "object") return [key, { ...ours, ...(theirs as object) }];
    return [key, key === "command" ? ours : (theirs ?? ours)];
  });
  return { ...before, ...Object.fromEntries(merged) };
}
