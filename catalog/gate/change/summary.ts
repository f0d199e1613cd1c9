import type { Finding } from "../../../schema/finding.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { estimateTokens } from "../../base/estimate-tokens.ts";
import { unixTextOf } from "../../base/text.ts";
import { capabilitiesOf } from "../../lint/capabilities/index.ts";
import { type Capabilities, type Gain, gainsBetween, rewrittenAmong } from "../../lint/capabilities/kinds.ts";
import type { PluginFolder } from "../../lint/plugin-folders.ts";
import { entryOf, type FileReader, streamFiles } from "../../model/catalog.ts";
import { isWithholding } from "../../model/finding.ts";
import { withoutSecrets } from "../../model/secret-patterns.ts";
import { reachableFilesOf, sharedFilesIn } from "../../model/shared-files.ts";
import { changedFiles, latestOf, type Pair, type Status, statusOf } from "./pairs.ts";
import type { SettingChange } from "./settings.ts";

/** What a reviewer should know about a change. */
export interface ChangeSummary {
  /** `commit` is the merge base. */
  base: { ref: string; commit: string };
  /** Those of additional sources too, under their scoped ids. */
  skills: SkillSummary[];
  plugins: PluginSummary[];
  sources: SourceSummary[];
  newlyShared: NewlyShared[];
  settings: SettingChange[];
  /** Findings that were there before the change. */
  existing: Finding[];
  /** The errors and safety warnings among those that are in skills which it edits. */
  inherited: Finding[];
}

/** A file outside every skill's folder that was not published before, and the ids of the skills that now carry it. */
export interface NewlyShared {
  path: string;
  skills: string[];
}

export function newlySharedBetween(before: readonly Skill[], after: readonly Skill[]): NewlyShared[] {
  const known = new Map(sharedFilesIn(before));
  return sharedFilesIn(after).flatMap(([path, skills]) =>
    known.has(path) ? [] : { path: withoutSecrets(path), skills },
  );
}

/** How a change affects what a skill or a plugin can do. */
export interface CapabilityChange {
  /** What it can do now and could not before. */
  gains: Gain[];
  /** Scripts, binaries, agents and commands that it had, and that now have other content. */
  rewritten: string[];
}

export interface SkillSummary extends CapabilityChange {
  id: string;
  status: Status;
  before?: ReleaseSummary;
  after?: ReleaseSummary;
  /** The shared files that it had or has, and that differ. Their paths start at the source. */
  shared: string[];
}

/** A change to what a plugin holds besides its skills. */
export interface PluginSummary extends CapabilityChange, Pick<PluginFolder, "kind" | "name" | "path"> {
  status: "added" | "removed" | "changed";
}

export interface SourceSummary {
  scope: string;
  status: "added" | "removed" | "changed" | "unchanged";
  /** The commits that were compared. */
  before?: string;
  after?: string;
  /** Why some or all of what it will publish passes no review. */
  unreviewed?: string;
}

interface ReleaseSummary extends Pick<Skill, "id" | "path" | "version"> {
  tokens: Tokens;
  withheld: boolean;
}

/** Estimates: of a skill's id and description in a list, and of its SKILL.md. */
export type Tokens = Record<"listed" | "loaded", number>;

export async function summarizeSkills(
  pairs: readonly Pair[],
  readPast: FileReader,
  readPresent: FileReader,
): Promise<SkillSummary[]> {
  const [past, present] = [await measure(pairs, "before", readPast), await measure(pairs, "after", readPresent)];
  return pairs.map((pair) => {
    const [before, after] = [pair.before && past.get(pair.before), pair.after && present.get(pair.after)];
    const changed = changedFiles(...[pair.before, pair.after].map((skill) => skill && reachableFilesOf(skill)));
    return {
      id: latestOf(pair).id,
      status: statusOf(pair),
      before: before?.release,
      after: after?.release,
      ...capabilityChangeOf(before?.capabilities, after?.capabilities, changed),
      shared: pair.before && pair.after ? changedFiles(pair.before.shared, pair.after.shared).map(withoutSecrets) : [],
    };
  });
}

export function capabilityChangeOf(
  before: Capabilities | undefined,
  after: Capabilities | undefined,
  changed: string[],
): CapabilityChange {
  return { gains: gainsBetween(before, after), rewritten: rewrittenAmong(changed.map(withoutSecrets), before, after) };
}

async function measure(pairs: readonly Pair[], when: keyof Pair, read: FileReader) {
  const measured = new Map<Skill, { release: ReleaseSummary; capabilities: Capabilities }>();
  const skills = pairs.flatMap((pair) => pair[when] ?? []);
  for await (const [skill, files] of streamFiles(read, skills, reachableFilesOf)) {
    const { id, path, version, description, entry, findings = [] } = skill;
    const instructions = unixTextOf(entryOf({ entry, files }).bytes);
    const release = {
      id,
      path: withoutSecrets(path),
      version: version && withoutSecrets(version),
      tokens: { listed: estimateTokens(`${id}: ${description}`), loaded: estimateTokens(instructions) },
      withheld: findings.some(isWithholding),
    };
    measured.set(skill, { release, capabilities: capabilitiesOf({ entry, files }) });
  }
  return measured;
}
