import { attempt, UserError } from "../base/errors.ts";
import { shellLine } from "../base/shell.ts";
import { catalogIdOf } from "../install/connected/catalog-id.ts";
import { findTarget, type Target } from "../install/target.ts";
import { parseSpec } from "../sources/parse-spec.ts";
import { atSessionStart, type HookSettings, hookCallsTool, type McpAgent, type SettingsLocation } from "./agents.ts";
import { SettingsFile } from "./files/settings-file.ts";
import { HookEvent } from "./hook-event.ts";
import { type FoundHook, HookList } from "./hook-list.ts";
import { addressOf, agentsInUse, agentsSharingWith, fileIdOf } from "./locations.ts";
import { isOurName, isSecretName, OLD_NAME, serverNameFor } from "./names.ts";
import {
  commandIn,
  entryFor,
  hookObstacle,
  isOurEntry,
  listIn,
  promptHookFor,
  type Server,
  type Settings,
  serverIn,
  startHookFor,
  tokenVariableIn,
  urlIn,
} from "./settings.ts";

/** What happened to one setting, in a file as messages show it. A file that is left empty is deleted. */
export interface Change {
  file: string;
  setting: string;
  status: "added" | "updated" | "unchanged" | "renamed" | "removed" | "deleted";
}

/** A catalog in an agent's settings. */
export interface Connection {
  name: string;
  id: string;
  entry: Settings;
  /** The file with the entry, as messages show it. */
  file: string;
  hasHook: boolean;
  /** Whether a hook keeps installed copies current. */
  installs: boolean;
}

interface ConnectChoices {
  withHook: boolean;
  /** Without it, a session-start hook that is there stays. */
  install?: boolean;
  secret?: string;
}

/** The catalogs in an agent's settings. A file that cannot be read has none: it is reported when its agent is connected. */
export const connectionsOf = (agent: McpAgent, target: Target): Connection[] =>
  attempt(() => new AgentSettings(agent, target).connections) ?? [];

/** One agent's files for a project or the user. Nothing is written before `save`, so a refusal changes none of them. */
export class AgentSettings {
  /** What the user must do because of these changes. */
  readonly nextSteps: string[] = [];
  /** The agents that read this one's file of servers, itself included. Entries are written for the first, the owner. */
  readonly #readers: McpAgent[];
  readonly #owner: McpAgent;
  readonly #changes: Change[] = [];
  readonly #agent: McpAgent;
  readonly #target: Target;
  readonly #files: Map<string, SettingsFile>;
  readonly #servers: SettingsFile;
  readonly #prompt: HookEvent;
  readonly #start: HookEvent;

  constructor(agent: McpAgent, target: Target, files = new Map<string, SettingsFile>()) {
    this.#files = files;
    this.#agent = agent;
    this.#target = target;
    // Refuses a link that leads out of the project, even if the file is then opened by another agent's path.
    addressOf(agent.servers, target);
    this.#readers = agentsSharingWith(agent, target);
    this.#owner = this.#readers[0] ?? agent;
    this.#servers = this.#open(this.#owner.servers);
    const { hook } = agent;
    this.#prompt = this.#eventFor("the hook", hook);
    this.#start = this.#eventFor("the session-start hook", hook && atSessionStart(hook));
  }

  /** `label` is what messages call our hook. */
  #eventFor(label: string, hook: HookSettings | undefined): HookEvent {
    return new HookEvent(hook ? this.#listsFor(hook) : [], (file, status) => this.#report(file, status, label));
  }

  #listsFor(hook: HookSettings): HookList[] {
    const openTrust = () => this.#open(this.#agent.servers, findTarget({ global: true }));
    const own = new HookList(this.#open(hook), hook, openTrust);
    if (!hook.mayBeWithServers) return [own];
    const withServers = new HookList(this.#servers, hook, openTrust);
    return withServers.hasOthers ? [withServers, own] : [own, withServers];
  }

  /** Adds a catalog beside those that are there, or updates its entry. */
  connect(given: Server, { withHook, install, secret }: ConnectChoices): void {
    const id = this.#idOf(this.#entryFor(given));
    this.#setDefaults();
    // An entry that is renamed may have a hook in the files of the agent that it was written for.
    if (this.#owner !== this.#agent) {
      const owner = new AgentSettings(this.#owner, this.#target, this.#files);
      owner.#moveOver(given, id, secret);
      this.#changes.push(...owner.#changes);
      this.nextSteps.push(...owner.nextSteps);
    }
    this.#moveOver(given, id, secret);
    const found = this.#connected(id).find((each) => each.id === id);
    const [name, before] = [found?.name ?? this.#newName(id, secret, given), found?.entry];

    // The variable that an entry names stays in use until the user sets the server's own.
    const wanted = "url" in given ? given.tokenVariable : undefined;
    const tokenVariable = wanted && process.env[wanted] ? wanted : (tokenVariableIn(before ?? {}) ?? wanted);
    if (tokenVariable) this.nextSteps.push(`Start it with the server's token in ${tokenVariable}.`);
    const server = { usageLog: commandIn(before ?? {}).usageLog, ...given, tokenVariable };
    const entry = withUsersAdditions(this.#entryFor(server), before ?? {});
    this.#refuseIfUnreadable(entry);
    const isChanged = [this.#servers.set(this.#pathOf(name), entry), this.#setClientId(name, server)].includes(true);
    this.#report(this.#servers, !before ? "added" : isChanged ? "updated" : "unchanged", `the server ${name}`);

    this.#prompt.remove((other) => (other === name ? !withHook : other === OLD_NAME && !this.#has(OLD_NAME)));
    if (withHook) this.#setPromptHook(name, server);
    if (this.#agent.installsAs && !("url" in server) && (install || this.#start.find(name)))
      this.#start.set(startHookFor(this.#agent, server, name, this.#target.global), name);
    if ((withHook || install) && this.whyHooksAreOff) this.nextSteps.push(`Switch hooks on. ${this.whyHooksAreOff}`);
  }

  /** Takes out the catalogs that have one of these ids or names, or else all. `agents` are all that this is done for. */
  disconnect(agents: readonly McpAgent[], only?: string[]): void {
    const connected = this.#connected();
    const named = connected.filter(({ id, name }) => !only || only.includes(id) || only.includes(name));
    const shared = this.#ofHookSharers();
    // A hook whose server is gone is of no use, and would call any server that took its name.
    const isLeaving = (name: string) => (includes(named, name) || !this.#has(name)) && !includes(shared, name);
    for (const event of [this.#prompt, this.#start]) event.remove(isLeaving);

    const owner = this.#owner;
    const ofOwner = agents.includes(owner) ? [] : new AgentSettings(owner, this.#target).connections;
    const inUse = ofOwner.filter((each) => each.hasHook || each.installs);
    const leaving = named.filter(({ name }) => !includes(inUse, name));
    for (const { name } of named.filter((each) => !leaving.includes(each))) {
      this.#report(this.#servers, "unchanged", `the server ${name}, which ${owner.title} uses too,`);
    }
    for (const [key, value] of Object.entries(this.#agent.defaults ?? {})) {
      const isUnused = leaving.length > 0 && leaving.length === connected.length && this.#servers.get([key]) === value;
      if (isUnused && this.#servers.remove([key])) this.#report(this.#servers, "removed", key);
    }
    for (const { name } of leaving) {
      this.#servers.remove(this.#pathOf(name));
      this.#report(this.#servers, "removed", `the server ${name}`);
    }
  }

  get connections(): Connection[] {
    return this.#connected().map((each) => ({
      ...each,
      file: this.#servers.address.shown,
      hasHook: this.#prompt.find(each.name) !== undefined,
      installs: this.#start.find(each.name) !== undefined,
    }));
  }

  get whyHooksAreOff(): string | undefined {
    const { hook } = this.#agent;
    if (!hook?.offSwitch) return undefined;
    const [file, [path, value]] = [this.#open(hook), hook.offSwitch];
    const setting = `${path.join(".")}: ${value}`;
    return file.get(path) === value ? `No hook runs while ${file.address.shown} has ${setting}.` : undefined;
  }

  get changes(): Change[] {
    const deleted = [...this.#files.values()].filter((file) => file.isObsolete).map(({ address }) => address.shown);
    return [...this.#changes, ...deleted.map((file): Change => ({ file, setting: "", status: "deleted" }))];
  }

  save(dryRun?: boolean): void {
    SettingsFile.saveAll([...this.#files.values()], dryRun);
  }

  /** Our entries. One that was written by hand for the URL that is being connected counts too. */
  #connected(connecting?: string): Pick<Connection, "name" | "id" | "entry">[] {
    const entries = Object.entries(this.#servers.get([this.#owner.servers.key]) ?? {}) as [string, Settings][];
    const isAdopted = (name: string, entry: Settings) =>
      isOurName(name) && urlIn(entry) && this.#idOf(entry) === connecting;
    return entries
      .filter(([name, entry]) => isOurEntry(name, entry) || isAdopted(name, entry))
      .map(([name, entry]) => ({ name, entry, id: this.#idOf(entry) }));
  }

  #entryFor(server: Server): Settings {
    return entryFor({ ...this.#owner, needsFullPaths: this.#readers.some((each) => each.needsFullPaths) }, server);
  }

  #idOf(entry: Settings): string {
    const [url, { root }] = [urlIn(entry), this.#target];
    return catalogIdOf(url ? { location: url } : parseSpec(commandIn(entry, root).sources[0] ?? "."), root);
  }

  #newName(id: string, secret: string | undefined, server?: Server): string {
    // A project's own folder is named alike on each colleague's machine.
    const name = serverNameFor(secret ? id : id.replace(this.#target.root, "/project"), secret);
    const shared = this.#ofHookSharers().find((each) => each.id === id)?.name;
    const inHook = [shared, server && this.#nameInLeftHooks(server, name)].find((each) => each && isSecretName(each));
    if (inHook && !this.#has(inHook)) return inHook;
    return this.#has(name) ? this.#newName(`${id}/`, secret) : name;
  }

  /** An entry can be deleted without its hooks, and dotfiles can bring the hooks alone. Their name is then used again. */
  #nameInLeftHooks(server: Server, newName: string): string | undefined {
    const withoutCode = (name: string) => name.replace(/-\w+$/, "");
    const start = ` hook ${shellLine(...("url" in server ? ["--url", server.url] : server.args))} `;
    // A hook that calls a tool does not name its source. If there is no other, the rest of the name has to tell.
    const isForServer = ({ hook, server: name }: FoundHook) => {
      const { command } = this.#start.find(name)?.hook ?? hook;
      return command ? String(command).includes(start) : withoutCode(name) === withoutCode(newName);
    };
    const hooks = [...this.#start.ours, ...this.#prompt.ours];
    return hooks.find((found) => !this.#has(found.server) && isForServer(found))?.server;
  }

  /** The catalogs of the other agents that run this one's hooks. One hook serves them all, by one name. */
  #ofHookSharers(): Connection[] {
    const others = agentsSharingWith(this.#agent, this.#target, "hook").filter(
      (other) => !this.#readers.includes(other) && agentsInUse(this.#target).includes(other),
    );
    return others.flatMap((other) => connectionsOf(other, this.#target));
  }

  /**
   * Renames the entries of Skillquay 0.1, and those that the user copied from a page into their own settings. Their
   * hooks are written anew, as is any that is of the wrong kind or in the wrong file.
   */
  #moveOver(connecting: Server, connectingId: string, secret: string | undefined): void {
    for (const { name, id, entry } of this.#connected(connectingId)) {
      const newName = (secret ? isSecretName(name) : name !== OLD_NAME) ? name : this.#newName(id, secret);
      if (newName !== name) {
        this.#servers.rename(this.#pathOf(name), newName);
        this.#report(this.#servers, "renamed", `the server ${name} to ${newName}`);
        this.nextSteps.push(`Where a permission or a script names the server ${name}, name ${newName} instead.`);
      }
      const found = this.#prompt.find(name);
      const isRightKind = (found?.hook.type === "mcp_tool") === hookCallsTool(this.#agent, this.#target.global);
      if (!found || (newName === name && isRightKind && found.list === this.#prompt.lists[0])) continue;
      const server = id === connectingId ? connecting : serverIn(entry, connecting);
      if (hookObstacle(this.#agent, server, this.#target.global)) this.#prompt.remove((other) => other === name);
      else this.#setPromptHook(newName, server, name);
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

  /** Gives whether the entry changed. */
  #setClientId(name: string, server: Server): boolean {
    if (!("url" in server && server.needsSignIn)) return false;
    const path = [...this.#pathOf(name), ...(this.#agent.clientIdPath ?? [])];
    const isChanged = server.clientId !== undefined && this.#servers.set(path, server.clientId);
    const lacksId = server.needsClientId && this.#servers.get(path) === undefined;
    this.nextSteps.push(
      lacksId
        ? "The server's identity provider lets no agent register itself. Get a client id from its owner, and run this again with --client-id ID."
        : "Sign in to the server from its list of MCP servers.",
    );
    return isChanged;
  }

  #setPromptHook(name: string, server: Server, formerName = name): void {
    this.#prompt.set(promptHookFor(this.#agent, server, name, this.#target.global), formerName);
  }

  #refuseIfUnreadable(entry: Settings): void {
    const namesVariable = this.#owner.variables !== this.#agent.variables && JSON.stringify(entry).includes("${");
    if (!namesVariable && !(entry.url && this.#readers.some(({ urlAdvice }) => urlAdvice))) return;
    const titles = this.#readers.map(({ title }) => title).join(" and ");
    throw new UserError(
      `${titles} share ${this.#servers.address.shown}, and no one entry for this server suits them all.`,
      "Give each a file of its own, and run this again.",
    );
  }

  #report({ address }: SettingsFile, status: Change["status"], setting: string): void {
    const isRepeat = this.#changes.some((change) => change.file === address.shown && change.setting === setting);
    if (status !== "unchanged" || !isRepeat) this.#changes.push({ file: address.shown, status, setting });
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

const includes = (catalogs: { name: string }[], name: string) => catalogs.some((each) => each.name === name);

function withUsersAdditions(entry: Settings, { httpUrl: _, ...before }: Settings): Settings {
  const hasNewToken = tokenVariableIn(before) !== undefined && tokenVariableIn(entry) !== undefined;
  const merged = Object.entries(entry).map(([key, ours]) => {
    const theirs = before[key];
    if (key === "args") return [key, [...listIn(ours), ...commandIn(before).added]];
    if (Array.isArray(ours)) return [key, [...new Set([...listIn(theirs), ...ours])]];
    if (typeof ours === "object") return [key, { ...ours, ...(theirs as object), ...(hasNewToken && ours) }];
    return [key, /^(command|url|bearer_token_env_var)$/.test(key) ? ours : (theirs ?? ours)];
  });
  return { ...before, ...Object.fromEntries(merged) };
}
