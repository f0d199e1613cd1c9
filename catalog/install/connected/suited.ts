// Nobody chose a connected copy by name, so it is put only where it does no harm. The server has the skill for the rest.
import { lstatSync } from "node:fs";
import { homedir } from "node:os";
import type { LockedSkill } from "../../../schema/lock.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { attempt } from "../../base/errors.ts";
import { type Agent, agentNamed, agents, detectAgents, type Restriction } from "../../model/agents.ts";
import type { Catalog } from "../../model/catalog.ts";
import { filesThatRestrict, restrictionsInFiles } from "../../read/restrictions-of.ts";
import { placesOf } from "../disk/places.ts";
import type { InstallState } from "../lock/install-state.ts";
import { agentFolder, shownPath, withoutAgents } from "../target.ts";

/** With more, an agent's own list drops descriptions and then names. */
const MAX_INSTALLED = 100;

/** Whether a connected catalog's skill is installed, or only served. */
export function isWorthInstalling(catalog: Catalog, skill: Skill): boolean {
  const { id, guards, manualOnly, usesLoader } = skill;
  const needsLoader = Boolean(guards || manualOnly || usesLoader);
  return catalog.skills.length <= MAX_INSTALLED || needsLoader || catalog.manifest.featured.includes(id);
}

/** Leaves out the connected agents that would lose the skill's restrictions, or that have another folder in its place. */
export async function suitedEntry(
  state: InstallState,
  { catalog, skill }: { catalog: Catalog; skill: Skill },
  entry: LockedSkill,
  before?: LockedSkill,
): Promise<{ entry: LockedSkill | undefined; reason?: string }> {
  const connected = entry.connected?.flatMap((name) => agentNamed(name) ?? []) ?? [];
  const added = connected.filter(({ name }) => !before?.agents.includes(name));
  if (connected.length === 0 || (added.length === 0 && before?.digest === entry.digest)) return { entry };

  const needs = await restrictionsToEnforce(catalog, skill);
  const { target } = state;
  // Every agent that reads a folder gets the copy in it, also through a link, and also if it was never connected.
  const shareFolder = (a: Agent, b: Agent) => attempt(() => agentFolder(target, a) === agentFolder(target, b));
  const inUse = [target.root, homedir()]
    .flatMap((folder) => detectAgents([folder]))
    .filter((name) => name !== "agents");
  const lax = agents
    .filter((agent) => connected.includes(agent) || inUse.includes(agent.name))
    .filter(({ enforces = [] }) => !needs.every((any) => any.some((it) => enforces.includes(it))))
    .filter((agent) => connected.some((each) => shareFolder(each, agent)));
  const unsafe = connected.filter((each) => lax.some((agent) => shareFolder(each, agent)));
  const { reserved } = target;
  const taken = placesOf(state, skill.id, { ...entry, agents: added.map(({ name }) => name), dirs: [] }).filter(
    ({ top }) =>
      reserved?.ids.has(skill.id) ||
      reserved?.folders.has(top) ||
      (lstatSync(top, { throwIfNoEntry: false }) && !state.receipts.hasAny(top)),
  );
  const titles = lax.map(({ title }) => title).join(" and ");
  const reasons = [
    ...(titles ? [`${titles} would not enforce its restrictions.`] : []),
    ...taken.map(({ top }) => `${shownPath(target, top)} is ${reserved ? "the project's" : "your"} own.`),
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
  const manual: Restriction[] = own.manualOnly ? ["disable-model-invocation"] : [];
  if (codex.manualOnly) manual.push("allow_implicit_invocation");
  return [own.guards ? ["guards" as const] : [], manual].filter((spellings) => spellings.length > 0);
}
