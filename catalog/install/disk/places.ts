// Where a skill's copies are. A project's lock says so. A user's folders depend on variables and links that differ from
// one run to the next, so there the receipts say so.

import { existsSync, readdirSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import type { LockedSkill } from "../../../schema/lock.ts";
import { installedNameOf } from "../../../schema/names.ts";
import { realPath, relativePath } from "../../base/disk-paths.ts";
import { attempt, UserError } from "../../base/errors.ts";
import { agentNamed } from "../../model/agents.ts";
import { agentFolder, confined, entersProtectedFolder, type Target } from "../target.ts";
import { splitInstallPath } from "./layout.ts";
import type { Receipts, SavedEntry } from "./receipts.ts";

export interface Places {
  target: Target;
  receipts: Receipts;
  /** The user asked to install here and now, so an agent's present folder gets a copy, beside any others that it has. */
  addsFolders?: boolean;
}

/** One copy of a skill. */
export interface Place {
  /** The folder of skills. */
  home: string;
  /** The folder in it that Skillquay owns: the skill's own, or a plugin folder. */
  top: string;
  folder: string;
  /** The name that it takes up there, which its entry is saved under. */
  name: string;
  entry: LockedSkill;
  /** Those that read it there. */
  agents: string[];
}

function placeIn(home: string, id: string, entry: LockedSkill, agents: string[]): Place {
  const isFlat = agents.length > 0 && agents.every((name) => agentNamed(name)?.flatFolder);
  const name = installedNameOf(id, entry.installPath !== undefined);
  const path = (!isFlat && entry.installPath) || name;
  if (entersProtectedFolder(path)) throw new UserError(`${id} is refused: no skill may lie in ${path}.`);
  return { home, top: join(home, splitInstallPath(path).name), folder: join(home, path), name, entry, agents };
}

/** Where a skill belongs. A renamed skill stays where it was. */
export function placesOf(places: Places, id: string, entry: LockedSkill | undefined, formerId = id): Place[] {
  if (!entry) return [];
  const { target } = places;
  const homes = new Map<string, string[]>();
  for (const agent of entry.agents.flatMap((name) => agentNamed(name) ?? [])) {
    const folder = (entry.installPath && agent.flatFolder) || agent.folder;
    // Of an agent's two folders, the one that this release goes to.
    const toFolder = (home: string) => {
      const old = [agent.folder, agent.flatFolder].find((each) => each && home.endsWith(join(sep, each)));
      return old && old !== folder ? realPath(join(home.slice(0, -old.length), folder)) : home;
    };
    const present = target.global ? toFolder(agentFolder(target, agent)) : confined(target, folder);
    const all = target.global ? homesOf(places, formerId, entry, agent.name, present).map(toFolder) : [present];
    for (const home of new Set(all)) homes.set(home, [...(homes.get(home) ?? []), agent.name]);
  }
  for (const home of entry.dirs?.map((dir) => confined(target, dir)) ?? []) homes.set(home, homes.get(home) ?? []);
  return [...homes].map(([home, agents]) => placeIn(home, id, entry, agents));
}

/** Where a skill is now. With `isThorough`, also where the lock no longer leads. */
export function currentPlacesOf(
  places: Places,
  id: string,
  entry: LockedSkill | undefined,
  isThorough = false,
): Place[] {
  const locked = placesOf({ ...places, addsFolders: false }, id, entry);
  const strays = (entry && isThorough ? usedFolders(places) : []).flatMap((home) => {
    const saved = savedEntryOf(places, home, id);
    if (!entry || !saved) return [];
    const place = placeIn(home, id, { ...entry, installPath: saved.entry.installPath }, saved.agents ?? []);
    return existsSync(place.folder) && !locked.some(({ top }) => top === place.top) ? place : [];
  });
  return [...locked, ...strays];
}

function homesOf(places: Places, id: string, entry: LockedSkill, agent: string, present: string): string[] {
  const { target, receipts, addsFolders } = places;
  // A profile that was deleted is not made again.
  const known = receipts.destinations().filter((home) => home === present || existsSync(dirname(home)));
  const isForAgent = (home: string, saved?: SavedEntry) =>
    saved !== undefined && (saved.agents ?? agentsAt(target, home, saved.entry)).includes(agent);
  const own = known.filter((home) => isForAgent(home, savedEntryOf(places, home, id)));
  if (addsFolders) return [...new Set([...own, present])];
  if (own.length > 0) return own;
  // A skill that is new goes where the others of its source are.
  const hasSibling = (home: string) => (name: string) => {
    const saved = receipts.savedEntry(join(home, name));
    return saved?.entry.source === entry.source && isForAgent(home, saved);
  };
  const beside = known.filter((home) => skillsIn(places, home).some(hasSibling(home)));
  return beside.length > 0 ? beside : [present];
}

function savedEntryOf({ receipts }: Places, home: string, id: string): SavedEntry | undefined {
  const names = new Set([installedNameOf(id, true), installedNameOf(id, false)]);
  return [...names].map((name) => receipts.savedEntry(join(home, name))).find((saved) => saved?.id === id);
}

/** Older receipts do not name the agents. Only Claude Code's folder could then be moved. */
function agentsAt({ root }: Target, home: string, { agents }: LockedSkill): string[] {
  const atHome = agents.filter((name) => realPath(join(root, agentNamed(name)?.folder ?? "")) === home);
  return atHome.length > 0 ? atHome : ["claude"];
}

function skillsIn({ receipts }: Places, home: string): string[] {
  const membersOf = (name: string) => [...receipts.pluginFolder(join(home, name)).members.keys()];
  return namesIn(home).flatMap((name) => [name, ...membersOf(name).map((id) => installedNameOf(id, true))]);
}

export const namesIn = (folder: string) => (existsSync(folder) ? readdirSync(folder) : []);

/** The folders that skills were put in, wherever the lock wants them now. */
export function usedFolders({ target, receipts }: Places): string[] {
  const all = receipts.destinations();
  return target.global
    ? all
    : all.flatMap((folder) => unlessRefused(() => [confined(target, relativePath(target.root, folder))]));
}

/** For a caller that leaves a refusal to be reported by the skill that asks for the folder. */
export function unlessRefused<Found>(find: () => Found[]): Found[] {
  return attempt(find) ?? [];
}
