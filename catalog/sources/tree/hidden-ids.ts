import type { Config } from "../../../schema/config.ts";
import type { Manifest } from "../../../schema/manifest.ts";
import { nameOf, SKILL_FILE } from "../../../schema/names.ts";
import { baseName, joinPath } from "../../base/paths.ts";
import { latestId } from "../../model/renames.ts";
import type { LoadedTree } from "../../read/load-tree.ts";

/** A config may already name a draft, as a pack's member or a successor. That must not tell of it. */
export function withoutHiddenIds(config: Config, read: Manifest, { rules, skillPaths, scopes }: LoadedTree): Config {
  if (Object.keys({ ...config.packs, ...config.deprecated }).length === 0) return config;
  const hiddenNames = new Set(
    skillPaths.filter((path) => rules.whyPathIsHidden(joinPath(path, SKILL_FILE))).map(baseName),
  );
  for (const { id } of [...read.skills, ...read.unavailable]) hiddenNames.delete(nameOf(id));
  const isShown = (id: string) =>
    !hiddenNames.has(nameOf(latestId(id, config))) || scopes.some((scope) => id.startsWith(`${scope}/`));

  const packs = Object.entries(config.packs).flatMap(([name, pack]) =>
    pack.skills.some(isShown) ? [[name, { ...pack, skills: pack.skills.filter(isShown) }]] : [],
  );
  // The reason probably describes the successor.
  const deprecated = Object.entries(config.deprecated).map(([id, notice]) => [
    id,
    notice.successor && !isShown(notice.successor) ? {} : notice,
  ]);
  return { ...config, packs: Object.fromEntries(packs), deprecated: Object.fromEntries(deprecated) };
}
