import { UserError } from "../base/errors.ts";
import { findTarget, type Target } from "../install/target.ts";
import { parseSpec } from "../sources/parse-spec.ts";
import type { McpAgent, SettingsLocation } from "./agents.ts";
import { SettingsFile } from "./files/settings-file.ts";
import { HookList } from "./hook-list.ts";
import { addressOf, agentsSharingWith, fileIdOf } from "./locations.ts";
import { catalogIdOf, isOurName, isSecretName, OLD_NAME, serverNameFor } from "./names.ts";
import {
  entryFor,
  hookFor,
  isOurEntry,
  listIn,
  renamedHook,
  type Server,
  type Settings,
  serveArgumentsOf,
  tokenVariableIn,
} from "./settings.ts";

/** What happened to one setting, in a file as messages show it. A file that is left empty is deleted. */
export interface Change {
  file: string;
  setting: string;
  status: "added" | "updated" | "unchanged" | "renamed" | "removed" | "deleted";
}

/** One agent's files for a project or the user. Nothing is written before `save`, so a refusal changes none of them. */
export class AgentSettings {
  /** What the user must do because of these changes. */
  readonly nextSteps: string[] = [];
  /** The agent for which entries are written: this one, or the first of those that share its file through a link. */
  readonly #owner: McpAgent;
  readonly #changes: Change[] = [];
  readonly #agent: McpAgent;
  readonly #readers: McpAgent[];
  readonly #target: Target;
  readonly #files = new Map<string, SettingsFile>();
  readonly #servers: SettingsFile;
  readonly #hooks: HookList | undefined;

  constructor(agent: McpAgent, target: Target) {
    this.#agent = agent;
    this.#target = target;
    addressOf(agent.servers, target);
    this.#readers = agentsSharingWith(agent, target);
    this.#owner = { ...(this.#readers[0] ?? agent), needsFullPaths: this.#readers.some((each) => each.needsFullPaths) };
    this.#servers = this.#open(this.#owner.servers);
    const openTrust = () => this.#open(agent.servers, findTarget({ global: true }));
    this.#hooks = agent.hook && new HookList(this.#open(agent.hook), agent.hook, openTrust);
  }

  /** Adds a catalog beside those that are there, or updates its entry. */
  connect(given: Server, { withHook, secret }: { withHook: boolean; secret?: string }): void {
    const id = this.#idOf(entryFor(this.#owner, given));
    this.#setDefaults();
    this.#renameGuessable(id, secret);
    const { name = this.#newName(id, secret), entry: before } =
      this.#connected(id).find((each) => each.id === id) ?? {};

    // The variable that an entry names stays in use until the user sets the server's own.
    const wanted = "url" in given ? given.tokenVariable : undefined;
    const tokenVariable = wanted && process.env[wanted] ? wanted : (tokenVariableIn(before ?? {}) ?? wanted);
    if (tokenVariable) this.nextSteps.push(`Start it with the server's token in ${tokenVariable}.`);
    const server = { ...given, tokenVariable };
    const entry = withUsersAdditions(entryFor(this.#owner, server), before ?? {});
    this.#refuseIfUnreadable(entry);
    const isChanged = this.#servers.set(this.#pathOf(name), entry);
    this.#report(this.#servers, !before ? "added" : isChanged ? "updated" : "unchanged", `the server ${name}`);

    this.#removeHooks((other) => (other === name ? !withHook : other === OLD_NAME && !this.#has(OLD_NAME)));
    if (withHook) this.#setHook(name, hookFor(this.#agent, server, name));
  }

  /** Takes out the catalogs that have one of these ids or names, or else all. */
  disconnect(only?: string[]): void {
    const connected = this.#connected();
    const leaving = connected.filter(({ id, name }) => !only || only.includes(id) || only.includes(name));
    // A hook whose server is gone is of no use, and would call any server that took its name.
    this.#removeHooks((name) => !this.#has(name) || leaving.some((each) => each.name === name));
    for (const [key, value] of Object.entries(this.#agent.defaults ?? {})) {
      const isUnused = leaving.length > 0 && leaving.length === connected.length && this.#servers.get([key]) === value;
      if (isUnused && this.#servers.remove([key])) this.#report(this.#servers, "removed", key);
    }
    for (const { name } of leaving) {
      this.#servers.remove(this.#pathOf(name));
      this.#report(this.#servers, "removed", `the server ${name}`);
    }
  }

  get changes(): Change[] {
    const deleted = [...this.#files.values()].filter((file) => file.isObsolete).map(({ address }) => address.shown);
    return [...this.#changes, ...deleted.map((file): Change => ({ file, setting: "", status: "deleted" }))];
  }

  save(): void {
    SettingsFile.saveAll([...this.#files.values()]);
  }

  /** Our entries. One that was written by hand for the URL that is being connected counts too. */
  #connected(connecting?: string): { name: string; id: string; entry: Settings }[] {
    const entries = Object.entries(this.#servers.get([this.#owner.servers.key]) ?? {}) as [string, Settings][];
    const isAdopted = (name: string, entry: Settings) =>
      isOurName(name) && urlIn(entry) && this.#idOf(entry) === connecting;
    return entries
      .filter(([name, entry]) => isOurEntry(name, entry) || isAdopted(name, entry))
      .map(([name, entry]) => ({ name, entry, id: this.#idOf(entry) }));
  }

  #idOf(entry: Settings): string {
    const [url, [source = "."]] = [urlIn(entry), serveArgumentsOf(entry).sources];
    const { root } = this.#target;
    return catalogIdOf(url ? { url } : parseSpec(source.replace("${workspaceFolder}", () => root)), root);
  }

  #newName(id: string, secret: string | undefined): string {
    // A project's own folder is named alike on each colleague's machine.
    const name = serverNameFor(secret ? id : id.replace(this.#target.root, "/project"), secret);
    return this.#has(name) ? this.#newName(`${id}/`, secret) : name;
  }

  /** Moves over the entries of Skillquay 0.1, and those that the user copied from a page into their own settings. */
  #renameGuessable(connecting: string, secret: string | undefined): void {
    for (const { name, id } of this.#connected(connecting)) {
      if (secret ? isSecretName(name) : name !== OLD_NAME) continue;
      const newName = this.#newName(id, secret);
      this.#servers.rename(this.#pathOf(name), newName);
      this.#report(this.#servers, "renamed", `the server ${name} to ${newName}`);
      this.nextSteps.push(`Where a permission or a script names the server ${name}, name ${newName} instead.`);
      for (const { server, path, hook } of this.#hooks?.ours ?? []) {
        if (server === name) this.#hooks?.file.set(path, renamedHook(hook, newName));
      }
    }
  }

  #setDefaults(): void {
    for (const [key, value] of Object.entries(this.#agent.defaults ?? {})) {
      if (this.#servers.get([key]) === undefined) {
        this.#servers.set([key], value);
        this.#report(this.#servers, "added", key);
      } else if (this.#servers.get([key]) === value && this.#connected().length === 0) this.#servers.markAsFound([key]);
    }
  }

  #setHook(name: string, hook: Settings): void {
    if (!this.#hooks) return;
    const found = this.#hooks.ours.find(({ server }) => server === name);
    if (!found) this.#hooks.add(hook);
    const isChanged = found && this.#hooks.file.set(found.path, { ...found.hook, ...hook });
    this.#report(this.#hooks.file, !found ? "added" : isChanged ? "updated" : "unchanged", "the hook");
  }

  #removeHooks(isLeaving: (server: string) => boolean): void {
    if (!this.#hooks) return;
    for (const found of this.#hooks.ours.filter(({ server }) => isLeaving(server)).reverse()) {
      this.#hooks.remove(found);
      this.#report(this.#hooks.file, "removed", "the hook");
    }
  }

  #refuseIfUnreadable(entry: Settings): void {
    const namesVariable = this.#owner.variables !== this.#agent.variables && JSON.stringify(entry).includes("${");
    if (!namesVariable && !(entry.url && this.#readers.some(({ urlAdvice }) => urlAdvice))) return;
    const titles = this.#readers.map(({ title }) => title).join(" and ");
    throw new UserError(
      `${titles} share ${this.#servers.address.shown} through a link, and no one entry for this server suits them all.`,
      "Give each a file of its own, and run this again.",
    );
  }

  #report({ address }: SettingsFile, status: Change["status"], setting: string): void {
    this.#changes.push({ file: address.shown, status, setting });
  }

  #has(name: string): boolean {
    return this.#servers.get(this.#pathOf(name)) !== undefined;
  }

  #pathOf(name: string): string[] {
    return [this.#owner.servers.key, name];
  }

  #open(location: SettingsLocation, target = this.#target): SettingsFile {
    const address = addressOf(location, target);
    const id = fileIdOf(address.path);
    if (!this.#files.has(id)) this.#files.set(id, new SettingsFile(address));
    return this.#files.get(id) as SettingsFile;
  }
}

const urlIn = (entry: Settings | null) => [entry?.url, entry?.httpUrl].find((url) => typeof url === "string");

function withUsersAdditions(entry: Settings, { httpUrl: _, ...before }: Settings): Settings {
  const hasNewToken = tokenVariableIn(before) !== undefined && tokenVariableIn(entry) !== undefined;
  const merged = Object.entries(entry).map(([key, ours]) => {
    const theirs = before[key];
    if (key === "args") return [key, [...listIn(ours), ...serveArgumentsOf(before).added]];
    if (Array.isArray(ours)) return [key, [...new Set([...listIn(theirs), ...ours])]];
    if (typeof ours === "object") return [key, { ...ours, ...(theirs as object), ...(hasNewToken && ours) }];
    return [key, /^(command|url|bearer_token_env_var)$/.test(key) ? ours : (theirs ?? ours)];
  });
  return { ...before, ...Object.fromEntries(merged) };
}
