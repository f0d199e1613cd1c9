import type { Finding } from "../../schema/finding.ts";
import { digestOf } from "../base/digest.ts";
import { Memo } from "../cache/memo.ts";
import { isWithholding } from "../model/finding.ts";
import type { RulePolicy } from "../model/rule-policy.ts";
import type { Candidate } from "./discover/in-folders.ts";
import { checkSkill } from "./lint-rules/run-rules.ts";
import type { SkillRule } from "./lint-rules/skill-rule.ts";
import { type CandidateFiles, openCandidate } from "./open-skill.ts";
import { readLazily } from "./read-lazily.ts";
import type { ReferenceSearch } from "./shared/references.ts";
import { recordOf, type SkillRecord } from "./skill-record.ts";

export interface RecordOptions {
  policy: RulePolicy;
  rules: readonly SkillRule[];
  references: ReferenceSearch;
  /** Which skills the rules are run on. The default is all of them. */
  checks?(candidate: Candidate): "always" | "if versioned" | "never";
  /** Names the loop in the cache. Without it, nothing is cached. */
  cacheAs?: string;
}

/** A skill's record, or the reason why the candidate is no skill. */
type Outcome = { record: SkillRecord } | { record?: undefined; refusal: string; findings: Finding[] };

/** Reads and checks each candidate. That depends on its own files alone, so it is done again only when they change. */
export async function* readRecords(
  candidates: Iterable<Candidate>,
  options: RecordOptions,
): AsyncGenerator<Outcome & { candidate: Candidate }> {
  const { policy, rules, references, checks, cacheAs } = options;
  const settings = digestOf(JSON.stringify([rules.map(({ id }) => id), references]));
  const memo = new Memo(`${cacheAs} ${settings}`);
  let previousPath: string | undefined;
  for await (const { candidate, stamps, read } of readLazily(candidates)) {
    const { path, folderName, isNested, archive, marker, findings } = candidate;
    // A skill's past releases follow one another, and share an entry.
    if (cacheAs && path !== previousPath) memo.startItem(path);
    previousPath = path;

    // Stamps lead to digests, and digests to the record. So a fresh checkout, whose stamps are new, is only hashed.
    const readContents = async () => contentsOf(await read());
    const contents = await (stamps ? memo.get(stamps, readContents, ({ refusal }) => !refusal) : readContents());
    const listing = candidate.files.map((file) => [file.path, file.sourcePath, file.executable, file.lfs]);
    const place = [path, folderName, isNested, archive, marker];
    const inputs = [policy.digest, checks?.(candidate), place, findings, listing, contents];
    let fresh: Outcome | undefined;
    const cached = await memo.get(inputs, async () => {
      const files = await read();
      fresh = check(files, options);
      // A file may have changed since its stamp was taken.
      if (contentsOf(files).digests !== contents.digests) return undefined;
      // Its description may hold the secret for which it is withheld.
      return fresh.record?.findings.some(isWithholding) ? undefined : fresh;
    });
    yield { ...((cached ?? fresh) as Outcome), candidate };
  }
  memo.save();
}

function contentsOf({ files, refusal }: CandidateFiles): { digests: string; refusal?: string } {
  return { digests: files.map(({ digest }) => digest).join(), refusal };
}

function check(read: CandidateFiles, { policy, rules, references, checks }: RecordOptions): Outcome {
  const opened = openCandidate(read);
  const { candidate, skill } = opened;
  if (!skill) return { refusal: opened.refusal, findings: policy.apply(opened.findings) };
  const when = checks?.(candidate) ?? "always";
  if (when === "never" || (when === "if versioned" && !skill.fields.version))
    return { record: recordOf(skill, [], "none") };
  const findings = [...policy.apply(opened.findings), ...checkSkill(skill, rules, policy)];
  return { record: recordOf(skill, findings, references) };
}
