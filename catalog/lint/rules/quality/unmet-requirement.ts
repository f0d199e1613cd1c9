import { groupBy } from "../../../base/collections.ts";
import { didYouMean } from "../../../base/did-you-mean.ts";
import { skillText, withKeys } from "../../../read/lint-rules/examples.ts";
import { quote } from "../../quote.ts";
import { defineRule } from "../../rule.ts";

const requiring = (requires: string, config = "") => ({
  ...withKeys(`metadata: { requires: "${requires}" }`),
  "knots/SKILL.md": skillText(
    'name: knots\ndescription: Ties knots. Use when mooring.\nmetadata: { version: "2.0.0" }',
  ),
  "skillquay.yaml": config,
});

export const unmetRequirement = defineRule("source", {
  id: "quality/unmet-requirement",
  severity: "warning",
  summary: "`metadata.requires` names a skill or a version that the catalog does not serve.",
  explanation:
    "The skill is loaded and installed without it, with a warning. Lint reads neither additional sources nor past " +
    "releases, so an id with a scope is taken on trust, and so is any range when the config sets `history`.",
  examples: () => ({
    fires: [requiring("knot"), requiring("knots@^1"), requiring("knots", "withdrawn: { knots: Slips }")],
    passes: [
      requiring("knots@^2, hitches", "renames: { hitches: knots }"),
      requiring("knots@^1", "history: all"),
      requiring("vendor/charts", "sources: [{ source: ../other, scope: vendor }]"),
    ],
  }),
  *check(source) {
    if (!source.reading.skills.some(({ requires }) => requires)) return;
    const { skills, requirementsOf } = source.served();
    const records = groupBy(source.reading.records, ({ release }) => release.path);
    const ids = skills.map(({ id }) => id);
    for (const skill of skills) {
      for (const { written, id, problem } of requirementsOf(skill)) {
        if (!problem || (id && source.config.history)) continue;
        const near = id ? undefined : didYouMean(written, ids);
        yield {
          ...(records.get(skill.path)?.[0].requiresAt ?? { file: skill.path }),
          // A sentence with commas in it is one mistake.
          cause: id || near ? undefined : skill.id,
          message: `${skill.id} requires ${quote(written)}. ${problem}`,
          hint: near ?? 'List skills here, each as id or id@range. Programs and packages belong under "compatibility".',
        };
      }
    }
  },
});
