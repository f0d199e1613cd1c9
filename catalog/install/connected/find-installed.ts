import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { LockedSkill } from "../../../schema/lock.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { SKILL_FILE } from "../../../schema/names.ts";
import { attempt } from "../../base/errors.ts";
import type { Agent } from "../../model/agents.ts";
import type { Catalog } from "../../model/catalog.ts";
import { releasesOf } from "../../model/resolve.ts";
import type { SourceSpec } from "../../sources/source.ts";
import { placesOf, unlessRefused } from "../disk/places.ts";
import { Receipts } from "../disk/receipts.ts";
import { isWithdrawal, noticesAbout } from "../fetch/withdrawals.ts";
import { catalogKey, readLock } from "../lock/lock-file.ts";
import { lockedSourceOf } from "../lock/locked-source.ts";
import { agentFolder, type Target } from "../target.ts";

export interface InstalledCopy {
  /** What the agent calls it, such as `ops:deploy`. */
  name: string;
  /** Its instructions. */
  file: string;
}

/** The catalog's skills that an agent reads from these targets, by id. A withdrawn copy does not count. */
export function installedCopiesIn(targets: Target[], agent: Agent, catalog: Catalog, sources: readonly SourceSpec[]) {
  const copies = new Map<string, InstalledCopy>();
  for (const target of targets) {
    const places = { target, receipts: new Receipts(target), addsFolders: true };
    const [home] = unlessRefused(() => [agentFolder(target, agent)]);
    function isCopyOf(skill: Skill, entry: LockedSkill): boolean {
      if (releasesOf(skill).some(({ digest }) => digest === entry.digest)) return true;
      const isSameSource = catalogKey(entry) === catalogKey(lockedSourceOf(target, sources, skill));
      return isSameSource && !noticesAbout(catalog, skill.id, entry).some(isWithdrawal);
    }
    // A broken lock is for `update` to report.
    for (const [id, entry] of attempt(() => readLock(target.lockFile).skills) ?? []) {
      const skill = catalog.get(id);
      if (!skill || !isCopyOf(skill, entry)) continue;
      const place = unlessRefused(() => placesOf(places, id, entry)).find(
        (each) => (agent.flatFolder ? each.agents.includes(agent.name) : each.home === home) && existsSync(each.folder),
      );
      if (!place) continue;
      const name = [...new Set([place.top, place.folder])].map((folder) => basename(folder)).join(":");
      copies.set(id, { name, file: join(place.folder, SKILL_FILE) });
    }
  }
  return copies;
}
