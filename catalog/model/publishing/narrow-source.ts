// What the first config takes from an additional source: its `include` and `exclude`, and scoped ids in `removed`.

import type { Manifest, Skill } from "../../../schema/manifest.ts";
import { matcherOf } from "../../base/ignore-patterns.ts";
import { joinPath } from "../../base/paths.ts";
import { oneLine } from "../../base/text.ts";
import { mapIds } from "../map-ids.ts";
import { idsOf } from "../resolve.ts";
import { hideReleases } from "./hide-releases.ts";
import type { Withdrawal } from "./withdrawals.ts";

export interface Narrowing {
  scope: string;
  include?: readonly string[];
  exclude?: readonly string[];
  /** Ids, with their scope. */
  removed?: readonly string[];
}

/** A skill, or an entry for one that is unavailable. */
type Listed = Pick<Skill, "id" | "formerIds"> & Partial<Pick<Skill, "path" | "otherPaths" | "plugin">>;

/** The source without the skills that are not wanted, and with no trace of them. */
export function narrowSource(manifest: Manifest, narrowing: Narrowing, warn?: (text: string) => void): Manifest {
  const { scope, include, exclude = [], removed = [] } = narrowing;
  if (!include && exclude.length + removed.length === 0) return manifest;
  const all: Listed[] = [...manifest.skills, ...manifest.unavailable];
  for (const pattern of [...(include ?? []), ...exclude].filter((each) => !each.startsWith("!"))) {
    if (!all.some(matching([pattern], scope))) warn?.(`The pattern ${oneLine(pattern)} matches none of its skills.`);
  }

  const [isIncluded, isExcluded] = [matching(include ?? ["*"], scope), matching(exclude, scope)];
  const isRemoved = (skill: Listed) => idsOf(skill).some((id) => removed.includes(joinPath(scope, id)));
  const isBanned = (skill: Listed) => isExcluded(skill) || isRemoved(skill);
  const isWanted = (skill: Listed) => isIncluded(skill) && !isBanned(skill);
  // An included skill stays whole, unless it holds the files of one that is banned by name.
  const hidden = hideReleases(manifest, manifest.skills.filter(isBanned).map(asWithdrawal));
  const unwanted = new Set(all.filter((skill) => !isWanted(skill)).map(({ id }) => id));
  const rest = mapIds({ ...hidden, unavailable: manifest.unavailable }, (id) => (unwanted.has(id) ? undefined : id));
  return { ...rest, skills: hidden.skills.filter(isWanted) };
}

/** Patterns are written as in .gitignore, and are tried on each way of naming a skill. */
function matching(patterns: readonly string[], scope: string): (skill: Listed) => boolean {
  const covers = matcherOf(patterns);
  const exceptions = matcherOf(patterns.flatMap((pattern) => pattern.match(/(?<=^!).+/) ?? []));
  return (skill) => {
    const { path, otherPaths = [], plugin } = skill;
    const ids = idsOf(skill).flatMap((id) => [
      id,
      joinPath(scope, id),
      ...(plugin ? [`${plugin.name}:${id.replace(/.*\//, "")}`] : []),
    ]);
    const names = [...ids, ...[path ?? "", ...otherPaths].filter(Boolean).flatMap((each) => [each, `${each}/`])];
    return names.some(covers) && !names.some(exceptions);
  };
}

function asWithdrawal({ id, path }: Skill): Withdrawal {
  return { key: id, reason: "It is excluded.", file: "", folder: path, ids: [id], formerIds: [] };
}
