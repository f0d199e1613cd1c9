import * as z from "zod";
import { UserError } from "../../catalog/base/errors.ts";
import { counted, oneLine } from "../../catalog/base/text.ts";
import { capabilitiesOf } from "../../catalog/lint/capabilities/index.ts";
import { type Capabilities, describeGains, gainsBetween, whenItRuns } from "../../catalog/lint/capabilities/kinds.ts";
import { lintDraft, lintServed } from "../../catalog/lint/lint-skill.ts";
import { safetyScore } from "../../catalog/lint/score.ts";
import { reachableFilesOf } from "../../catalog/model/shared-files.ts";
import type { Finding } from "../../schema/finding.ts";
import { SKILL_FILE } from "../../schema/names.ts";
import { pinned } from "../replies/calls.ts";
import { checkPage, pageFooter, splitPages } from "../replies/pages.ts";
import { defineTool, READ_ONLY } from "../tool.ts";

const FOOTER_BYTES = 400;

export const tool = defineTool({
  name: "lint_skill",
  description: "Check a draft SKILL.md, or a skill of the catalog, for mistakes and safety risks. Give text or id.",
  input: z.object({
    text: z.string().optional().describe("The whole SKILL.md"),
    id: z.string().optional(),
    page: z.int().optional(),
  }),
  annotations: READ_ONLY,
  async call({ text, id, page = 1 }, { catalog, replyBytes }) {
    if ((text === undefined) === (id === undefined)) throw new UserError("Give either text or id.");
    const skill = id === undefined ? undefined : catalog.resolve(id);
    const found = skill ? await lintServed(catalog, skill) : lintDraft(text ?? "");
    const findings = found.filter(({ isHarmless }) => !isHarmless);
    const draft = { entry: SKILL_FILE, files: [{ path: SKILL_FILE, bytes: Buffer.from(text ?? "") }] };
    const capabilities = capabilitiesOf(
      skill ? { ...skill, files: await catalog.readFiles(reachableFilesOf(skill)) } : draft,
    );
    const pages = splitPages(report(findings, capabilities), replyBytes - FOOTER_BYTES);
    checkPage(page, pages.length, "the report");
    const same = skill ? { id: pinned(skill) } : { text: "<the same text>" };
    return pages[page - 1] + pageFooter(page, pages.length, "lint_skill", same);
  },
});

/** Errors come first, so that the first page holds what matters most. */
function report(findings: readonly Finding[], capabilities: Capabilities): string {
  const errors = findings.filter(({ severity }) => severity === "error");
  const warnings = findings.filter(({ severity }) => severity === "warning");
  const { score, level } = safetyScore(findings, whenItRuns(capabilities));
  const summary = `${counted(errors.length, "error")}, ${counted(warnings.length, "warning")}. Safety score: ${score}/100 (${level}).`;
  const gains = describeGains(gainsBetween(undefined, capabilities));
  return [summary, ...errors.map(lineOf), ...gains, ...warnings.map(lineOf)].join("\n");
}

function lineOf({ file, line, column, severity, rule, message, hint }: Finding): string {
  return oneLine(`${file}:${line}:${column} ${severity} ${rule}: ${message} ${hint}`);
}
