import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { LockedSkill } from "../../schema/lock.ts";
import { LOCK_FILE, PLUGIN_RECORD, SIDECAR_NAMES, SKILL_FILE, STATE_FOLDER } from "../../schema/names.ts";
import { nonEmpty } from "../base/collections.ts";
import { isInside, realPath, relativePath, upwardsFrom } from "../base/disk-paths.ts";
import { UsageError, UserError } from "../base/errors.ts";
import type { Agent } from "../model/agents.ts";

/** What one lock file covers: a project, the user's home, or a folder outside both. */
export interface Target {
  /** A real path. Relative paths in the lock start here. */
  root: string;
  lockFile: string;
  global: boolean;
  /** The folder that the operator named, relative to the root. */
  dir?: string;
  /** For a project's connected copies: the skills and folders that its own lock or git has. */
  reserved?: { ids: Set<string>; folders: Set<string> };
}

/** Where one skill goes. */
export type Destinations = Pick<LockedSkill, "agents" | "connected" | "dirs">;

export function findTarget(choice: { cwd?: string; global?: boolean; dir?: string } = {}): Target {
  const cwd = realPath(resolve(choice.cwd ?? "."));
  const home = realPath(homedir());
  const global = { root: home, lockFile: realPath(join(home, ".agents", LOCK_FILE)), global: true };
  if (choice.global) return global;

  const root = projectOf(cwd, home);
  const project = join(root, LOCK_FILE) === global.lockFile ? global : targetAt(root);
  if (choice.dir === undefined) return project;
  if (choice.dir.trim() === "") throw new UsageError("--dir is empty.", "Name a folder.");
  const dir = realPath(resolve(cwd, choice.dir));
  if (existsSync(dir) && !statSync(dir).isDirectory()) throw new UserError(`${dir} is a file.`, "Give --dir a folder.");
  const standsAlone = !isInside(dir, project.root) || existsSync(join(dir, LOCK_FILE));
  return standsAlone ? { ...targetAt(dir), dir: "." } : { ...project, dir: relativePath(project.root, dir) };
}

export const stateFolderOf = ({ lockFile }: Target) => join(dirname(lockFile), STATE_FOLDER);

/** Where `connect --install` keeps its copies' lock. A project's is beside its receipts, which git ignores. */
export const connectedTargetOf = (target: Target): Target =>
  target.global ? target : { ...target, lockFile: join(stateFolderOf(target), LOCK_FILE) };

const targetAt = (root: string): Target => ({ root, lockFile: join(root, LOCK_FILE), global: false });

/** The nearest folder with a lock file or a checkout. One in the home folder does not count for the folders below it. */
function projectOf(cwd: string, home: string): string {
  for (const folder of upwardsFrom(cwd)) {
    if (folder === home) break;
    if (existsSync(join(folder, LOCK_FILE)) || existsSync(join(folder, ".git"))) return folder;
  }
  return cwd;
}

/** The real folder where an agent that started now would read skills. */
export function agentFolder(target: Target, { folder, movedBy }: Agent): string {
  if (!target.global) return confined(target, folder);
  const moved = movedBy && process.env[movedBy[0]];
  return realPath(moved ? resolve(moved, movedBy[1]) : join(target.root, folder));
}

/** Whatever is in these is run or obeyed. The pattern takes in the other spellings that Windows and macOS accept. */
const PROTECTED_FOLDER = /(^|[/\\])(\.git|git~\d+|node_modules)([. ]*($|[/\\])|:)/i;

export function entersProtectedFolder(path: string): boolean {
  return PROTECTED_FOLDER.test(path.replace(/\p{Cf}/gu, ""));
}

/** A lock file and a link both arrive by pull request, so an unusual folder is accepted only from --dir. */
export function confined({ root, dir }: Target, written: string): string {
  const folder = realPath(join(root, written));
  const path = relativePath(root, folder);
  if (path === dir) return folder;
  const hint = `If skills belong there, name it yourself with --dir ${folder}.`;
  if (!isInside(folder, root)) throw new UserError(`${written} leads out of the project, through a link.`, hint);
  if (entersProtectedFolder(path) || !isForSkills(folder, path)) {
    throw new UserError(`${path} does not look like a folder for skills, so it is left alone.`, hint);
  }
  return folder;
}

function isForSkills(folder: string, path: string): boolean {
  if (/skills$/i.test(basename(folder))) return true;
  if (/(^|\/)\../.test(path)) return false;
  const isSkill = (name: string) =>
    [SKILL_FILE, "skill.md", PLUGIN_RECORD, ...SIDECAR_NAMES].some((file) => existsSync(join(folder, name, file)));
  const isHarmless = (name: string) => name === LOCK_FILE || /^\.(?!git$)|\.(md|txt)$/i.test(name);
  return !existsSync(folder) || readdirSync(folder).every((name) => isHarmless(name) || isSkill(name));
}

/** A path as messages show it. */
export function shownPath(target: Target, path: string): string {
  if (target.dir === "." || !isInside(path, target.root)) return path;
  return (target.global ? "~/" : "") + relativePath(target.root, path);
}

const askedFor = ({ agents, connected = [] }: Destinations) => agents.filter((agent) => !connected.includes(agent));

/** Destinations add up: installing for one more agent takes nothing from the others. One that is asked for stays so. */
export function withDestinations<Entry extends Destinations>(entry: Entry, more: Destinations): Entry {
  const agents = [...new Set([...entry.agents, ...more.agents])];
  const asked = [...askedFor(entry), ...askedFor(more)];
  const connected = nonEmpty(agents.filter((agent) => !asked.includes(agent)).sort());
  return { ...entry, agents, connected, dirs: [...(entry.dirs ?? []), ...(more.dirs ?? [])] };
}

/** Undefined when no destination is left. */
export function withoutAgents<Entry extends Destinations>(entry: Entry, names: readonly string[]): Entry | undefined {
  const rest = (agents: string[] = []) => agents.filter((agent) => !names.includes(agent));
  if (rest(entry.agents).length === 0 && !entry.dirs?.length) return undefined;
  return { ...entry, agents: rest(entry.agents), connected: nonEmpty(rest(entry.connected)) };
}
