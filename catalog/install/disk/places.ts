// Where a skill's copies are. A project's lock says so. A user's folders depend on variables and links that differ from
// one run to the next, so there the receipts say so.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { LockedSkill } from "../../../schema/lock.ts";
import { nameOf } from "../../../schema/names.ts";
import { realPath, relativePath } from "../../base/disk-paths.ts";
import { agentNamed } from "../../model/agents.ts";
import { agentFolder, confined, type Target } from "../target.ts";
import type { Receipts, SavedEntry } from "./receipts.ts";

export interface Places {
  target: Target;
  receipts: Receipts;
  /** The user asked to install here and now, so an agent's present folder gets a copy, beside any others that it has. */
  addsFolders?: boolean;
}

/** Each folder that a skill belongs in, and the agents that read it there. A renamed skill stays where it was. */
export function placesOf(places: Places, id: string, entry: LockedSkill | undefined, formerId = id) {
  const { target } = places;
  const folders = new Map<string, string[]>();
  for (const agent of entry?.agents.flatMap((name) => agentNamed(name) ?? []) ?? []) {
    const present = agentFolder(target, agent);
    const homes = target.global && entry ? homesOf(places, formerId, entry, agent.name, present) : [present];
    for (const folder of homes.map((home) => join(home, nameOf(id))))
      folders.set(folder, [...(folders.get(folder) ?? []), agent.name]);
  }
  for (const folder of entry?.dirs?.map((dir) => join(confined(target, dir), nameOf(id))) ?? [])
    folders.set(folder, folders.get(folder) ?? []);
  return folders;
}

export const foldersOf = (...args: Parameters<typeof placesOf>) => [...placesOf(...args).keys()];

function homesOf(places: Places, id: string, entry: LockedSkill, agent: string, present: string): string[] {
  const { target, receipts, addsFolders } = places;
  // A profile that was deleted is not made again.
  const known = receipts.destinations().filter((home) => home === present || existsSync(dirname(home)));
  function has(home: string, name: string, isWanted: (saved: SavedEntry) => boolean): boolean {
    const saved = receipts.savedEntry(join(home, name));
    return (
      saved !== undefined && isWanted(saved) && (saved.agents ?? agentsAt(target, home, saved.entry)).includes(agent)
    );
  }
  const own = known.filter((home) => has(home, nameOf(id), (saved) => saved.id === id));
  if (addsFolders) return [...new Set([...own, present])];
  if (own.length > 0) return own;
  // A skill that is new goes where the others of its source are.
  const isSibling = (saved: SavedEntry) => saved.entry.source === entry.source;
  const beside = known.filter((home) => namesIn(home).some((name) => has(home, name, isSibling)));
  return beside.length > 0 ? beside : [present];
}

/** Older receipts do not name the agents. Only Claude Code's folder could then be moved. */
function agentsAt({ root }: Target, home: string, { agents }: LockedSkill): string[] {
  const atHome = agents.filter((name) => realPath(join(root, agentNamed(name)?.folder ?? "")) === home);
  return atHome.length > 0 ? atHome : ["claude"];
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
export function unlessRefused(find: () => string[]): string[] {
  try {
    return find();
  } catch {
    return [];
  }
}
