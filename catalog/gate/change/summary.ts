import type { Finding } from "../../../schema/finding.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { inBatches, totalSize } from "../../base/collections.ts";
import { estimateTokens } from "../../base/estimate-tokens.ts";
import { unixTextOf } from "../../base/text.ts";
import { type Capabilities, capabilitiesOf } from "../../lint/capabilities.ts";
import { entryOf } from "../../model/catalog.ts";
import { isWithholding } from "../../model/finding.ts";
import { withoutSecrets } from "../../model/secret-patterns.ts";
import { changedFiles, latestOf, type Pair, type Status, statusOf } from "./pairs.ts";
import type { SettingChange } from "./settings.ts";
import { readFiles, type Side } from "./side.ts";

/** What a reviewer should know about a change. */
export interface ChangeSummary {
  /** `commit` is the merge base. */
  base: { ref: string; commit: string };
  skills: SkillSummary[];
  settings: SettingChange[];
  /** Findings that were there before, in skills that the change does not edit. */
  existing: Finding[];
}

export interface SkillSummary {
  id: string;
  status: Status;
  before?: ReleaseSummary;
  after?: ReleaseSummary;
  /** What it can do now and could not before. */
  gains: { what: string; items: string[] }[];
  /** Scripts and binaries that it had, and that now have other content. */
  rewritten: string[];
}

export interface ReleaseSummary extends Pick<Skill, "id" | "path" | "version"> {
  tokens: Tokens;
  withheld: boolean;
}

/** Estimates: of a skill's id and description in a list, and of its SKILL.md. */
export type Tokens = Record<"listed" | "loaded", number>;

interface Measured {
  release: ReleaseSummary;
  capabilities: Capabilities;
}

const CAPABILITY_NAMES: [keyof Capabilities, string][] = [
  ["scripts", "scripts"],
  ["hosts", "hosts"],
  ["allowedTools", "allowed-tools"],
  ["hooks", "hooks"],
  ["binaries", "binaries"],
];

export async function summarizeSkills(pairs: readonly Pair[], past: Side, present: Side): Promise<SkillSummary[]> {
  const measured = new Map([...(await measure(past, pairs, "before")), ...(await measure(present, pairs, "after"))]);
  return pairs.map((pair) => {
    const [before, after] = [pair.before, pair.after].map((skill) => skill && measured.get(skill));
    const gains = CAPABILITY_NAMES.flatMap(([key, what]) => {
      const had = new Set(before?.capabilities[key]);
      const items = after?.capabilities[key].filter((item) => !had.has(item)) ?? [];
      return items.length > 0 ? { what, items } : [];
    });
    const rewritten = changedFiles(pair)
      .map(withoutSecrets)
      .filter((path) => [before, after].every((side) => side && isScriptOrBinary(path, side.capabilities)));
    const releases = { before: before?.release, after: after?.release };
    return { id: latestOf(pair).id, status: statusOf(pair), ...releases, gains, rewritten };
  });
}

function isScriptOrBinary(path: string, { scripts, binaries }: Capabilities): boolean {
  return scripts.includes(path) || binaries.includes(path);
}

async function measure(side: Side, pairs: readonly Pair[], when: keyof Pair): Promise<Map<Skill, Measured>> {
  const measured = new Map<Skill, Measured>();
  const skills = pairs.flatMap((pair) => pair[when] ?? []);
  for (const batch of inBatches(skills, ({ files }) => totalSize(files))) {
    const unclaimed = await readFiles(
      side,
      batch.flatMap(({ files }) => files),
    );
    for (const skill of batch) {
      const read = { entry: skill.entry, files: unclaimed.splice(0, skill.files.length) };
      const release = releaseSummaryOf(skill, unixTextOf(entryOf(read).bytes));
      measured.set(skill, { release, capabilities: capabilitiesOf(read) });
    }
  }
  return measured;
}

function releaseSummaryOf(
  { id, path, version, description, findings = [] }: Skill,
  instructions: string,
): ReleaseSummary {
  return {
    id,
    path: withoutSecrets(path),
    version: version && withoutSecrets(version),
    tokens: { listed: estimateTokens(`${id}: ${description}`), loaded: estimateTokens(instructions) },
    withheld: findings.some(isWithholding),
  };
}
