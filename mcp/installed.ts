import { existsSync } from "node:fs";
import type { InstalledCopy } from "../catalog/install/connected/find-installed.ts";
import { connectedTargetOf, findTarget } from "../catalog/install/target.ts";
import { agentNamed } from "../catalog/model/agents.ts";
import type { Catalog } from "../catalog/model/catalog.ts";
import type { SourceSpec } from "../catalog/sources/source.ts";
import type { Skill } from "../schema/manifest.ts";

/** The catalog's skills that an agent on this machine, started in this folder, has installed. */
export async function installedFor(
  name: string | undefined,
  catalog: Catalog,
  sources: readonly SourceSpec[] = [],
): Promise<Map<string, InstalledCopy>> {
  const agent = name && agentNamed(name);
  if (!agent) return new Map();
  const project = findTarget();
  const targets = [connectedTargetOf(project), project, findTarget({ global: true })];
  const locked = targets.filter(({ lockFile }) => existsSync(lockFile));
  if (locked.length === 0) return new Map();
  const { installedCopiesIn } = await import("../catalog/install/connected/find-installed.ts");
  return installedCopiesIn(locked, agent, catalog, sources);
}

/** In Claude Code, where reading the file would lose the skill's guards. */
export function howToStart({ manualOnly }: Skill, { name }: InstalledCopy): string {
  return manualOnly ? `tell the user to type /${name}` : `call the Skill tool with "${name}"`;
}
