// Nobody chose a connected copy by name, so it is put only where it does no harm. The server has the skill for the rest.
import { lstatSync } from "node:fs";
import type { LockedSkill } from "../../../schema/lock.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { agentNamed, type Restriction } from "../../model/agents.ts";
import type { Catalog } from "../../model/catalog.ts";
import { filesThatRestrict, restrictionsInFiles } from "../../read/restrictions-of.ts";
import { placesOf } from "../disk/places.ts";
import type { InstallState } from "../lock/install-state.ts";
import { shownPath, withoutAgents } from "../target.ts";

/** With more, an agent's own list drops descriptions and then names. */
const MAX_INSTALLED = 100;

/** Whether a connected catalog's skill is installed, or only served. */
export function isWorthInstalling(catalog: Catalog, skill: Skill): boolean {
  const { id, guards, manualOnly, usesLoader } = skill;
  const needsLoader = Boolean(guards || manualOnly || usesLoader);
  return catalog.skills.length <= MAX_INSTALLED || needsLoader || catalog.manifest.featured.includes(id);
}

/** The entry for the agents that are left, if any are. `reason` says why the others are not. */
export interface Suited {
  entry: LockedSkill | undefined;
  reason?: string;
}

/** Leaves out the connected agents that would lose the skill's restrictions, or that have another folder in its place. */
export async function suitedEntry(
  state: InstallState,
  { catalog, skill }: { catalog: Catalog; skill: Skill },
  entry: LockedSkill,
  before?: LockedSkill,
): Promise<Suited> {
  const connected = entry.connected?.flatMap((name) => agentNamed(name) ?? []) ?? [];
  const added = connected.filter(({ name }) => !before?.agents.includes(name));
  if (connected.length === 0 || (added.length === 0 && before?.digest === entry.digest)) return { entry };

  const needs = await restrictionsToEnforce(catalog, skill);
  const lax = connected.filter(({ enforces = [] }) => !needs.every((any) => any.some((it) => enforces.includes(it))));
  // Agents that share a folder get the same copy.
  const unsafe = connected.filter(({ folder }) => lax.some((agent) => agent.folder === folder));
  const { reserved } = state.target;
  const taken = placesOf(state, skill.id, { ...entry, agents: added.map(({ name }) => name), dirs: [] }).filter(
    ({ top }) =>
      reserved?.ids.has(skill.id) ||
      reserved?.folders.has(top) ||
      (lstatSync(top, { throwIfNoEntry: false }) && !state.receipts.hasAny(top)),
  );
  const titles = lax.map(({ title }) => title).join(" and ");
  const reasons = [
    ...(titles ? [`${titles} would not enforce its restrictions.`] : []),
    ...taken.map(({ top }) => `${shownPath(state.target, top)} is ${reserved ? "the project's" : "your"} own.`),
  ];
  return {
    entry: withoutAgents(entry, [...unsafe.map(({ name }) => name), ...taken.flatMap(({ agents }) => agents)]),
    reason: reasons.join(" ") || undefined,
  };
}

/** Each restriction of the skill, in every spelling that the skill has it in. */
async function restrictionsToEnforce(catalog: Catalog, skill: Skill): Promise<Restriction[][]> {
  const files = await catalog.readFiles(filesThatRestrict(skill));
  const own = await restrictionsInFiles(files.slice(0, 1));
  const codex = await restrictionsInFiles([{ bytes: new Uint8Array() }, ...files.slice(1)]);
  const manual: Restriction[] = [];
  if (own.manualOnly) manual.push("disable-model-invocation");
  if (codex.manualOnly) manual.push("allow_implicit_invocation");
  return [...(own.guards ? [["guards" as const]] : []), ...(manual.length > 0 ? [manual] : [])];
}
