import type { Config } from "../../schema/config.ts";
import type { Finding } from "../../schema/finding.ts";
import type { Skill, Unavailable } from "../../schema/manifest.ts";
import { groupBy } from "../base/collections.ts";
import { compareText, detached } from "../base/text.ts";
import { isWithholding } from "../model/finding.ts";
import type { RulePolicy } from "../model/rule-policy.ts";
import type { FileLocation } from "../tree/tree.ts";
import { identify } from "./assign-ids.ts";
import { type Candidate, discover } from "./discover.ts";
import { discoverArchive } from "./discover-archive.ts";
import { nameFor } from "./fields.ts";
import { locatorsOf, type OpenSkill, openSkills } from "./open-skill.ts";
import type { PublishedTree } from "./published-tree.ts";
import { checkSkill } from "./run-rules.ts";
import type { SkillRule } from "./skill-rule.ts";

export interface ReadOptions {
  paths?: Config["paths"];
  policy: RulePolicy;
  rules: readonly SkillRule[];
  /** Sees each skill while its bytes are in memory. */
  onSkill?(skill: OpenSkill): void;
  onProgress?(done: number, total: number): void;
}

export interface ReadResult {
  /** In order of id, each with its own findings. */
  skills: Skill[];
  /** Read, but not to be served: each has a safety error among its findings. */
  withheld: Skill[];
  unreadable: Unavailable[];
  /** All of them, in order of file and line. */
  findings: Finding[];
  /** Where the content with each digest is. */
  locators: Map<string, FileLocation>;
}

/** The one reader: any tree of files becomes skills and findings, a batch of bytes at a time. */
export async function readTree(layout: PublishedTree, options: ReadOptions): Promise<ReadResult> {
  const { policy, onSkill, onProgress } = options;
  const rules = options.rules.filter((rule) => policy.severityOf(rule) !== "off");
  const found = await discoverAll(layout, options.paths);
  const findings = policy.apply(found.findings);
  const unreadable: Unavailable[] = [];
  const locators = new Map<string, FileLocation>();
  const read: ReturnType<typeof summarize>[] = [];

  for await (const opening of openSkills(found.candidates)) {
    const { candidate, skill } = opening;
    const own = policy.apply([...opening.findings, ...(skill ? checkSkill(skill, layout, rules) : [])]);
    for (const finding of own) findings.push(finding);
    if (skill) {
      const kept = detached({ name: skill.name, fields: skill.fields, findings: own });
      onSkill?.({ ...skill, name: kept.name, fields: kept.fields });
      read.push(summarize(skill, kept));
      for (const [digest, locator] of locatorsOf(candidate, skill)) locators.set(digest, locator);
    } else {
      unreadable.push({ id: nameFor(candidate), cause: "unreadable", reason: opening.refusal });
    }
    onProgress?.(read.length + unreadable.length, found.candidates.length);
  }

  const identified = identify(read);
  const aboutNames = policy.apply(identified.findings);
  const byFile = groupBy(aboutNames, ({ file }) => file);
  const all = [...identified.ids]
    .map(([{ record, namedAt }, id]) => {
      const own = inOrder([...record.findings, ...(byFile.get(namedAt.file) ?? [])]);
      return { id, ...record, findings: own.length > 0 ? own : undefined };
    })
    .sort((a, b) => compareText(a.id, b.id));
  return {
    skills: all.filter((skill) => !skill.findings?.some(isWithholding)),
    withheld: all.filter((skill) => skill.findings?.some(isWithholding)),
    unreadable,
    findings: inOrder([...findings, ...aboutNames]),
    locators,
  };
}

export async function discoverAll(layout: PublishedTree, paths: Config["paths"]) {
  const { archives, ...inFolders } = discover(layout, paths);
  const parts: { candidates: Candidate[]; findings: Finding[] }[] = [inFolders];
  for (const archive of archives.sort((a, b) => compareText(a.path, b.path))) {
    parts.push(await discoverArchive(archive));
  }
  return { candidates: parts.flatMap((part) => part.candidates), findings: parts.flatMap((part) => part.findings) };
}

/** What is kept of a skill once its bytes are let go. */
function summarize(skill: OpenSkill, kept: Pick<OpenSkill, "name" | "fields"> & { findings: Finding[] }) {
  const { path, archive, digest, entry } = skill;
  const files = skill.files.map(({ record }) => record);
  return {
    name: kept.name,
    path,
    archive,
    files,
    namedAt: { file: entry.sourcePath, ...skill.document.frontmatter?.positionOf(["name"]) },
    record: { ...kept.fields, digest, entry: entry.path, files, path: archive ?? path, findings: kept.findings },
  };
}

/** Sorted, and each once: a file inside two skills is checked twice. */
export function inOrder(findings: Finding[]): Finding[] {
  const distinct = new Map(findings.map((finding) => [JSON.stringify(finding), finding]));
  return [...distinct.values()].sort(
    (a, b) => compareText(a.file, b.file) || a.line - b.line || a.column - b.column || compareText(a.rule, b.rule),
  );
}
