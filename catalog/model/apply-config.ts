import type { Config } from "../../schema/config.ts";
import type { Manifest, Skill, Unavailable } from "../../schema/manifest.ts";
import { splitReference } from "../../schema/names.ts";
import { groupBy } from "../base/collections.ts";
import { atRelease } from "./resolve.ts";
import { isSameLabel } from "./versions.ts";

/** Applies what a config says of particular skills: renames, withdrawals, deprecations, removals, features and packs. */
export function applyConfig(manifest: Manifest, config: Config, warn: (message: string) => void): Manifest {
  const present = new Set(manifest.skills.map(({ id }) => id));
  const current = (id: string) => (present.has(id) ? id : latestId(id, config));
  const withdrawals = Object.entries(config.withdrawn).map(([reference, reason]): Unavailable => {
    const { id, version } = splitReference(reference);
    return { id: current(id.toLowerCase()), version, cause: "withdrawn", reason };
  });
  const removals = Object.entries(config.removed)
    .filter(([id]) => !present.has(id))
    .map(([id, reason]): Unavailable => ({ id, cause: "removed", reason }));

  const withdrawalsById = groupBy(withdrawals, ({ id }) => id);
  const formerIds = formerIdsOf(config);
  const deprecations = new Map(Object.entries(config.deprecated).map(([id, notice]) => [current(id), notice]));
  const skills = manifest.skills.flatMap((listed) => {
    const skill = afterWithdrawals(listed, withdrawalsById.get(listed.id) ?? [], warn);
    if (!skill) return [];
    const former = [...(skill.formerIds ?? []), ...(formerIds.get(skill.id) ?? [])].filter((id) => !present.has(id));
    const notice = deprecations.get(skill.id);
    const deprecated = notice ? { ...notice, successor: notice.successor && current(notice.successor) } : undefined;
    return { ...skill, formerIds: former.length > 0 ? former : undefined, deprecated: deprecated ?? skill.deprecated };
  });

  const served = new Set(skills.map(({ id }) => id));
  const packs = Object.entries(config.packs).map(([name, pack]) => ({
    name,
    ...pack,
    skills: pack.skills.map(current),
  }));
  return {
    ...manifest,
    featured: config.featured.map(current).filter((id) => served.has(id)),
    packs: [...packs, ...manifest.packs],
    // What the owner says of a skill comes before what the reader found.
    unavailable: [...withdrawals, ...removals, ...manifest.unavailable],
    skills,
  };
}

/** For each id, the ids that were renamed to it, directly or by way of others. */
export function formerIdsOf(config: Config): Map<string, string[]> {
  return groupBy(Object.keys(config.renames), (id) => latestId(id, config));
}

export function latestId(id: string, { renames }: Config): string {
  const seen = new Set<string>();
  let latest = id;
  while (Object.hasOwn(renames, latest) && !seen.has(latest)) {
    seen.add(latest);
    latest = renames[latest] as string;
  }
  return latest;
}

/** When the present version is withdrawn, the newest release that is left stands in for it. */
function afterWithdrawals(skill: Skill, withdrawals: Unavailable[], warn: (message: string) => void) {
  if (withdrawals.length === 0) return skill;
  const isKept = ({ version }: Pick<Skill, "version">) =>
    !withdrawals.some((gone) => isSameLabel(gone.version, version));
  const releases = skill.releases?.filter(isKept);
  if (isKept(skill)) return { ...skill, releases };

  const [newest, ...older] = releases ?? [];
  const outcome = newest ? `${newest.version} is served in its place` : "it has no other release to serve";
  warn(`The present version of ${skill.id}, ${skill.version}, is withdrawn: ${outcome}.`);
  return newest && { ...atRelease(skill, newest), releases: older };
}
