import type { Finding } from "../../../schema/finding.ts";
import { isConfigFile } from "../../../schema/names.ts";
import { UserError } from "../../base/errors.ts";
import { isWithin } from "../../base/paths.ts";
import { isShallow, UNSHALLOW_HINT } from "../../git/index.ts";
import type { Edit } from "../../lint/change.ts";
import { type LintResult, lintTree } from "../../lint/lint-source.ts";
import { allRules } from "../../lint/rules/index.ts";
import { unmetRequirement } from "../../lint/rules/quality/unmet-requirement.ts";
import { inOrder } from "../../model/finding.ts";
import { RulePolicy } from "../../model/rule-policy.ts";
import { runRules } from "../../read/lint-rules/run-rules.ts";
import { readRules } from "../../read/publishing/read-rules.ts";
import type { Tree } from "../../tree/index.ts";
import { overlaps, type Target } from "../report.ts";
import type { Base } from "./base.ts";
import { describeChange } from "./describe-change.ts";
import { splitFindings } from "./new-findings.ts";
import { pairSkills, statusOf } from "./pairs.ts";
import { summarizePlugins } from "./plugins.ts";
import { changedSettings } from "./settings.ts";
import { newlySharedBetween, summarizeSkills } from "./summary.ts";
import { changedTooling } from "./tooling.ts";

/** What a change must answer for, and what a reviewer should know of it. */
export async function reviewChange(
  base: Base,
  after: LintResult,
  target: Target,
  shown: (all: Finding[]) => Finding[],
) {
  const { within, isPreview } = target;
  const before = await lintPast(base.tree, isPreview);
  const pairs = await pairSkills(before, after);
  const { ref, commit } = base;
  const { caused, existing } = await splitFindings(before, after, pairs);

  const hasSources = within === "" && [before, after].some(({ config }) => config.sources.length > 0);
  const others = hasSources
    ? await (await import("../sources/review-sources.ts")).reviewSources(target, base, before, after)
    : undefined;
  const change = { ...(await describeChange(base, pairs, before, after)), sources: others?.edits ?? [] };
  const found = runRules(allRules, "change", [change]);

  const reported = pairs
    .filter((pair) => statusOf(pair) !== "unchanged")
    .filter((pair) => [pair.before, pair.after].some((skill) => skill && overlaps(skill, within)));
  const skills = await summarizeSkills(reported, before.read, after.read);
  const pluginsIn = ({ plugins }: LintResult) => plugins.filter((plugin) => overlaps(plugin, within));
  const plugins = await summarizePlugins(pluginsIn(before), pluginsIn(after));
  const served = after.served().skills.filter((skill) => overlaps(skill, within));
  const newlyShared = newlySharedBetween(before.served().skills, served);
  // A requirement that the change breaks is reported once, as an error.
  const hasError = ({ file }: Finding) => change.brokenRequirements.some(({ at }) => at.file === file);
  const own = caused.filter((finding) => finding.rule !== unmetRequirement.id || !hasError(finding));
  const missesLabels = change.edits.some(({ after }) => after.version) && (await isShallow(base.tip.repository));
  return {
    findings: shown(inOrder([...own, ...(others?.findings ?? []), ...new RulePolicy(after.config).apply(found)])),
    change: {
      base: { ref, commit },
      skills: [...skills, ...(others?.skills ?? [])],
      plugins: [...plugins, ...(others?.plugins ?? [])],
      sources: others?.sources ?? [],
      newlyShared: [...newlyShared, ...(others?.newlyShared ?? [])],
      settings: [...changedSettings(before, after), ...(await changedTooling(base, [before.config, after.config]))],
      existing: shown(existing),
      inherited: shown(existing.filter((finding) => isInherited(finding, change.edits))),
    },
    notes: missesLabels ? [`This clone is shallow, so a reused version may go unnoticed. ${UNSHALLOW_HINT}`] : [],
  };
}

function isInherited({ rule, severity, file }: Finding, edits: Edit[]): boolean {
  return (severity === "error" || rule.startsWith("safety/")) && edits.some(({ after }) => isWithin(file, after.path));
}

/** A change may be the one that fixes the config, so a broken one in the past counts as none. */
async function lintPast(past: Tree, isPreview?: boolean): Promise<LintResult> {
  try {
    await readRules(past);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const isKept = ({ path }: { path: string }) => !isConfigFile(path.replace(/^(\.\.\/)+/, ""));
    const kept = { files: past.files.filter(isKept), links: past.links.filter(isKept) };
    return lintTree({ ...past, ...kept, ruleFiles: past.ruleFiles.filter(isKept) }, { isPreview });
  }
  return lintTree(past, { isPreview });
}
