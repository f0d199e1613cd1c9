// Requirements and mentions among the skills of a source that is being linted.
import { FILES_URL } from "../../schema/content-url.ts";
import { MANIFEST_VERSION, type Skill } from "../../schema/manifest.ts";
import { nameOf } from "../../schema/names.ts";
import { getOrAdd } from "../base/collections.ts";
import { applyConfig } from "../model/apply-config.ts";
import { hideReleases } from "../model/publishing/hide-releases.ts";
import { directRequirementsOf, type Requirement } from "../model/requirements.ts";
import { SkillResolver } from "../model/resolve.ts";
import type { LoadedTree } from "../read/load-tree.ts";
import type { ReadResult } from "../read/read-tree.ts";

export interface Served {
  skills: Skill[];
  resolver: SkillResolver;
  /** Those that this source can answer for. An additional source is not read, so its skills are taken on trust. */
  requirementsOf(skill: Skill): Requirement[];
}

/** The present releases that a source would serve. */
export function servedOf(source: Pick<LoadedTree, "config" | "rules" | "scopes"> & { reading: ReadResult }): Served {
  const { config, rules, scopes, reading } = source;
  const read = {
    schemaVersion: MANIFEST_VERSION,
    filesUrl: FILES_URL,
    sources: [],
    featured: [],
    packs: [],
    plugins: reading.plugins,
    unavailable: reading.unreadable,
    skills: [...reading.skills, ...reading.withheld],
  } satisfies Parameters<typeof applyConfig>[0];
  const manifest = applyConfig(hideReleases(read, rules.settings.withdrawals), config);
  const resolver = new SkillResolver(manifest);
  const isOurs = ({ written }: Requirement) => !scopes.some((scope) => written.startsWith(`${scope}/`));
  // One that is unmet is slow, since its message looks for similar ids.
  const known = new Map<Skill, Requirement[]>();
  return {
    skills: manifest.skills,
    resolver,
    requirementsOf: (skill) => getOrAdd(known, skill, () => directRequirementsOf(resolver, skill).filter(isOurs)),
  };
}

const NAME = "[a-z0-9]+(?:-[a-z0-9]+){0,20}";
const MENTION = new RegExp(
  String.raw`(?<![\w/.:-])(?:/?(${NAME}:${NAME})|/(${NAME}))(?![\w/:-]|\.\w)|(?:\.\./|\bskills/)(${NAME})/`,
  "g",
);

/** Where a text points to another skill: as `/tdd`, as `plugin:skill`, or by a path into its folder. */
export function* mentionsIn(text: string, from: Skill, { resolver }: Pick<Served, "resolver">) {
  for (const { 1: inPlugin, 2: command, 3: folder, index } of text.matchAll(MENTION)) {
    // `</name>` closes a tag.
    if (text[index - 1] === "<") continue;
    const name = inPlugin ?? command ?? folder ?? "";
    const skill = (!inPlugin && from.plugin && resolver.find(`${from.plugin.name}:${name}`)) || resolver.find(name);
    if (skill && nameOf(skill.id) !== nameOf(from.id)) yield { skill, offset: index };
  }
}
