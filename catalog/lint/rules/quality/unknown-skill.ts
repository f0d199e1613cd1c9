import type { Config } from "../../../../schema/config.ts";
import { didYouMean } from "../../../base/did-you-mean.ts";
import { latestId } from "../../../model/renames.ts";
import { withConfig } from "../../../read/lint-rules/examples.ts";
import type { KeyPath } from "../../../read/yaml/block.ts";
import { quote } from "../../quote.ts";
import { defineRule } from "../../rule.ts";

export const unknownSkill = defineRule("source", {
  id: "quality/unknown-skill",
  severity: "warning",
  summary: "The config names a skill that does not exist, or calls one gone that does.",
  explanation:
    "It covers `featured`, `packs`, `deprecated`, `renames` and `removed`. Lint reads no additional " +
    "source, so where there is one, an id with a scope is taken on trust.",
  examples: () => ({
    fires: [
      "featured: [tide]",
      "packs:\n  sea: { skills: [tides, knots] }",
      "deprecated:\n  tides: { successor: currents }",
      "renames:\n  tables: tide-tables",
      "removed:\n  tides: Out of date",
    ].map(withConfig),
    passes: [
      "featured: [tides]\nrenames: { tables: tide-tables, tide-tables: tides }\nremoved: { knots: Unused }",
      "featured: [vendor/knots]\nsources: [{ source: ../other, scope: vendor }]",
    ].map(withConfig),
  }),
  *check({ config, inConfig, skills, reading }) {
    const ids = new Set([...skills, ...reading.unreadable].map(({ id }) => id));
    const isAdditional = (id: string) =>
      id.includes("/") && config.sources.some(({ scope }) => scope === undefined || id.startsWith(`${scope}/`));
    for (const { id, path, part } of mentionsIn(config)) {
      const renamed = latestId(id, config);
      const wasRemoved = path[0] === "renames" && Object.hasOwn(config.removed, renamed);
      if (ids.has(id) || ids.has(renamed) || isAdditional(renamed) || wasRemoved) continue;
      yield {
        ...inConfig(path, part),
        message: `"${String(path[0])}" names ${quote(id)}, but no skill has that id.`,
        hint: didYouMean(id, ids) ?? "Use an id that skillquay list prints, or remove it.",
      };
    }
    for (const section of ["renames", "removed"] as const) {
      for (const id of Object.keys(config[section]).filter((gone) => ids.has(gone))) {
        const message = `"${section}" says that ${quote(id)} is gone, but a skill still has that id.`;
        yield { ...inConfig([section, id], "key"), message, hint: "Remove this line, or the skill." };
      }
    }
  },
});

function* mentionsIn(config: Config): Generator<{ id: string; path: KeyPath; part?: "key" }> {
  for (const [index, id] of config.featured.entries()) yield { id, path: ["featured", index] };
  for (const [name, { skills }] of Object.entries(config.packs)) {
    for (const [index, id] of skills.entries()) yield { id, path: ["packs", name, "skills", index] };
  }
  for (const [id, { successor }] of Object.entries(config.deprecated)) {
    yield { id, path: ["deprecated", id], part: "key" };
    if (successor) yield { id: successor, path: ["deprecated", id, "successor"] };
  }
  for (const [former, id] of Object.entries(config.renames)) yield { id, path: ["renames", former] };
}
