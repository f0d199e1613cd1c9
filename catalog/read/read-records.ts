import type { Finding } from "../../schema/finding.ts";
import { detached } from "../base/text.ts";
import { hashed, keyedBy, LoopCache, type Unkeyed, unkeyed } from "../cache/cached.ts";
import { isWithholding } from "../model/finding.ts";
import type { RulePolicy } from "../model/rule-policy.ts";
import { isSettled } from "../tree/index.ts";
import type { Candidate } from "./discover/in-folders.ts";
import type { Rule } from "./lint-rules/rule.ts";
import { checkSkill } from "./lint-rules/run-rules.ts";
import { type CandidateFiles, type OpenResult, openCandidate, readCandidates } from "./open-skill.ts";
import { outsideReferencesOf, type ReferenceSearch } from "./shared/references.ts";
import { recordOf, type SkillRecord } from "./skill-record.ts";

interface Checks {
  policy: RulePolicy;
  rules: readonly Rule[];
  references: ReferenceSearch;
}

type When = "always" | "if versioned" | "never";

export interface RecordOptions extends Checks {
  /** Which skills the rules are run on. The default is all of them. */
  checks?(candidate: Candidate): When;
  /** Gives each record its `runs`. */
  runsOf?(skill: LazySkill): Promise<SkillRecord["runs"]>;
  /** Names the loop in the cache. Without it, nothing is cached. */
  cacheAs?: string;
}

/** A candidate that is read and parsed at most once, and only if the cache lacks something of it. */
export interface LazySkill {
  open(): Promise<OpenResult>;
  /** False once it turns out that a file has changed since its stamp was taken. */
  isCurrent: boolean;
  toJSON(): string;
}

interface Pending {
  candidate: Candidate;
  /** Whether the stamps of its files can be trusted. */
  isSettled: boolean;
  read(): Promise<CandidateFiles>;
}

/** A skill's record, or the reason why the candidate is no skill. */
type Outcome = { record: SkillRecord } | { record?: undefined; refusal: string; findings: Finding[] };

/**
 * Reads and checks each candidate, unless its files are as they were. What every command needs is cached apart from
 * what only lint does, so a search after a lint parses nothing.
 */
export async function* readRecords(
  candidates: Iterable<Candidate>,
  { policy, rules, references, checks, runsOf, cacheAs }: RecordOptions,
): AsyncGenerator<Outcome & { candidate: Candidate }> {
  const needed = rulesForServing(rules, policy);
  const others = rules.filter((rule) => !needed.includes(rule));
  const serving = hashed<Checks>({ policy, rules: needed, references: references === "all" ? "all" : "none" });
  const linting = hashed<Checks>({ policy, rules: others, references: references === "all" ? "none" : references });
  const servingCache = new LoopCache(cacheAs, serving);
  const lintingCache = new LoopCache(cacheAs, linting);
  const runsCache = new LoopCache(cacheAs, "runs");
  const caches = [
    cacheAs && servingCache,
    cacheAs && others.length > 0 && lintingCache,
    cacheAs && runsOf && runsCache,
  ];

  for (const pending of readLazily(candidates)) {
    const { candidate } = pending;
    for (const cache of caches) if (cache) cache.startItem(candidate.path);
    const skill = await lazySkillOf(pending, servingCache);
    const when = checks?.(candidate) ?? "always";
    // Its description, or a path that it names, may be the secret for which it is withheld.
    const isStorable = ({ record }: Outcome) => skill.isCurrent && !record?.findings.some(isWithholding);
    const outcome = await servingCache.get(readForServing, { skill, when, checks: serving }, { isStorable });
    let { record } = outcome;
    if (record && others.length > 0 && isChecked(when, record.release)) {
      const alike = { isStorable: () => isStorable(outcome) };
      const rest = await lintingCache.get(lintRest, { skill, checks: linting }, alike);
      const runs = runsOf && (await runsCache.get(runsOf, skill, alike));
      record = { ...record, ...rest, findings: [...record.findings, ...rest.findings], runs };
    }
    // Later steps are cached by the record, and its inputs are much quicker to hash.
    if (record && skill.isCurrent) record = withKey(record, [skill.toJSON(), when, serving, linting, runsOf?.name]);
    yield { ...(record ? { record } : outcome), candidate };
  }
  for (const cache of caches) if (cache) cache.save();
}

/** A closure that was made in the loop would keep each skill's bytes in memory. */
const withKey = (record: SkillRecord, key: unknown[]) => keyedBy(record, () => key);

/** Stamps lead to digests, and digests to the key. So a fresh checkout, whose stamps are new, is only hashed. */
async function lazySkillOf({ candidate, isSettled, read }: Pending, cache: LoopCache): Promise<LazySkill> {
  const stamped = { files: candidate.files, read: unkeyed(read) };
  const contents = await (isSettled ? cache.get(contentsOf, stamped, IF_READ) : contentsOf(stamped));
  const files = candidate.files.map(({ locator, stamp, ...file }) => file);
  let opened: OpenResult | undefined;
  const skill: LazySkill = {
    isCurrent: true,
    toJSON: hashed({ ...candidate, files, contents }).toJSON,
    async open() {
      if (!opened) skill.isCurrent = (await contentsOf(stamped)).digests === contents.digests;
      opened ??= openCandidate(await read());
      return opened;
    },
  };
  return skill;
}

/** Those that can withhold a skill, and the one that tells when a file's content is missing. */
export function rulesForServing(rules: readonly Rule[], policy: RulePolicy): Rule[] {
  const withholds = (rule: Rule) => rule.id.startsWith("safety/") && policy.severityOf(rule) === "error";
  const onFiles = rules.filter(({ on }) => on?.includes("file"));
  return [...onFiles.filter(withholds), ...onFiles.filter(({ id }) => id === "portability/lfs")];
}

/** Files on disk are read when they are asked for. The rest are read ahead, since git is slow to ask for each. */
function* readLazily(candidates: Iterable<Candidate>): Generator<Pending> {
  const all = Array.from(candidates, (candidate) => ({
    candidate,
    isSettled: !candidate.refusal && candidate.files.every(({ stamp }) => stamp && isSettled(stamp)),
  }));
  const ahead = readCandidates(all.flatMap(({ candidate, isSettled }) => (isSettled ? [] : candidate)));
  for (const { candidate, isSettled } of all) {
    let next = isSettled ? undefined : ahead.next();
    async function read(): Promise<CandidateFiles> {
      next ??= readCandidates([candidate]).next();
      return (await next).value;
    }
    yield { candidate, isSettled, read };
  }
}

async function contentsOf({ read }: { files: Candidate["files"]; read: Unkeyed<() => Promise<CandidateFiles>> }) {
  const { files, refusal } = await read.value();
  return { digests: files.map(({ digest }) => digest).join(), refusal };
}

const IF_READ = { isStorable: ({ refusal }: { refusal?: string }) => !refusal };

const isChecked = (when: When, { version }: { version?: string }) => when === "always" || (when !== "never" && version);

async function readForServing(input: { skill: LazySkill; when: When; checks: Checks }): Promise<Outcome> {
  const { policy, rules, references } = input.checks;
  const opened = await input.skill.open();
  const { skill } = opened;
  const findings = policy.apply(opened.findings);
  if (!skill) return { refusal: opened.refusal, findings };
  if (!isChecked(input.when, skill.fields)) return { record: recordOf(skill, [], "none") };
  return { record: recordOf(skill, [...findings, ...checkSkill(skill, rules, policy)], references) };
}

async function lintRest(input: {
  skill: LazySkill;
  checks: Checks;
}): Promise<Pick<SkillRecord, "findings" | "references">> {
  const { policy, rules, references: search } = input.checks;
  const { skill } = await input.skill.open();
  if (!skill) return { findings: [] };
  const references = outsideReferencesOf(skill.files, skill.entry.path, search);
  return detached({ findings: checkSkill(skill, rules, policy), references });
}
