import { setImmediate } from "node:timers/promises";
import type { Finding } from "../../schema/finding.ts";
import { isMarkdown } from "../../schema/names.ts";
import { inBatches, readingAhead, totalSize } from "../base/collections.ts";
import { digestOfFiles } from "../base/digest.ts";
import { cleanPath } from "../base/paths.ts";
import { findingOf } from "../model/finding.ts";
import { isCodexSettings, isSkillFile } from "../model/markers.ts";
import { readLocations } from "../tree/index.ts";
import type { Candidate } from "./discover/in-folders.ts";
import { instructionsTooLong } from "./discover/skill-files.ts";
import { fieldsOf, nameFor, type SkillFields } from "./frontmatter/fields.ts";
import { documentFindings } from "./frontmatter/findings.ts";
import { parseDocument, type SkillDocument } from "./frontmatter/parse.ts";
import { restrictionsIn } from "./frontmatter/restrictions.ts";
import { readSidecar, type Sidecar } from "./frontmatter/sidecar.ts";
import { leftOut, unreadable } from "./lint-rules/reader-rules.ts";
import { loaderNotes } from "./loader-notes.ts";
import { OpenFile, Subject } from "./open-file.ts";

/** A skill with all its bytes in memory: what lint rules look at. */
export interface OpenSkill extends Subject, Pick<Candidate, "path" | "folderName" | "isNested" | "archive"> {
  /** Its id, unless another skill shares it. */
  name: string;
  digest: string;
  files: OpenFile[];
  /** SKILL.md in any letter case, or the file that a side-car names. */
  entry: OpenFile;
  document: SkillDocument;
  sidecar?: Sidecar;
  fields: SkillFields;
}

/** A candidate gives either a skill or the reason why it is none. */
export type OpenResult = { findings: Finding[] } & ({ skill: OpenSkill } | { skill?: undefined; refusal: string });

/** A candidate with its bytes, or with the reason why they were not read. */
export interface CandidateFiles {
  candidate: Candidate;
  files: OpenFile[];
  refusal?: string;
}

export async function* readCandidates(candidates: Iterable<Candidate>): AsyncGenerator<CandidateFiles> {
  const wanted = (candidate: Candidate) => (candidate.refusal ? [] : candidate.files);
  const batches = inBatches(candidates, (candidate) => totalSize(wanted(candidate)));
  const read = async (batch: Candidate[]) =>
    (await readLocations(batch.flatMap(wanted).map(({ locator }) => locator))).values();
  for await (const [batch, contents] of readingAhead(batches, read)) {
    for (const candidate of batch) {
      const files: OpenFile[] = [];
      let refusal = candidate.refusal;
      for (const file of wanted(candidate)) {
        const content = contents.next().value as Uint8Array | Error;
        if (content instanceof Error) refusal ??= `${file.path} cannot be read (${content.message})`;
        else files.push(new OpenFile(file, content));
      }
      // Lets git's output flow, and a running server answer.
      await setImmediate();
      yield { candidate, files, refusal };
    }
  }
}

export function openCandidate({ candidate, files, refusal }: CandidateFiles): OpenResult {
  return refusal ? refuse(candidate, refusal) : openSkill(candidate, files);
}

export function openSkill(candidate: Candidate, files: OpenFile[]): OpenResult {
  const { sidecar, findings } = readSidecar(files);
  const skillFile = files.find(({ path }) => isSkillFile(path));
  const entry = skillFile ?? instructionsNamedBy(sidecar, files);
  if (!entry) {
    const reason = "it has no SKILL.md, and no README.md or other file that its side-car names";
    const isOtherFormat = sidecar && !["name", "description", "files"].some((key) => key in sidecar.yaml.data);
    return isOtherFormat && findings.length === 0 ? passOver(candidate, reason) : refuse(candidate, reason, findings);
  }
  const tooLong = instructionsTooLong(entry.record);
  if (tooLong) return refuse(candidate, tooLong, findings);
  if (entry.text.slice(0, 8).includes("\0")) {
    return refuse(
      candidate,
      `${entry.path} is not UTF-8 text (it may be a binary file, or UTF-16 with no byte order mark)`,
      findings,
    );
  }
  const document = parseDocument(entry.text);
  if (document.refusal) return refuse(candidate, document.refusal, findings);
  if (skillFile?.path === "skill.md" && document.flaw === "missing" && !sidecar) {
    return passOver(candidate, "skill.md has no frontmatter, so it is taken for a page about skills");
  }
  if (skillFile && entry.text.trim() !== "") findings.push(...documentFindings(entry, document));

  const fields = {
    ...fieldsOf(document.body, document.frontmatter, sidecar?.yaml),
    ...restrictionsIn(document, files.find(isCodexSettings)?.text),
    usesLoader: loaderNotes(entry.text).length > 0 || undefined,
  };
  if (fields.description === "") return refuse(candidate, "it has neither a description nor instructions", findings);
  const { path, folderName, isNested, archive } = candidate;
  const name = nameFor(candidate, document.frontmatter, sidecar?.yaml);
  const digest = digestOfFiles(files.map(({ record }) => record));
  const skill = { path, folderName, isNested, archive, name, digest, files, entry, document, sidecar, fields };
  return { skill: Object.assign(new Subject(), skill), findings: [...candidate.findings, ...findings] };
}

function instructionsNamedBy(sidecar: Sidecar | undefined, files: OpenFile[]): OpenFile | undefined {
  const named = sidecar?.yaml.listAt(["files"]) ?? [sidecar?.yaml.textAt(["files"]) ?? []].flat();
  const present = named.flatMap((name) => files.find(({ path }) => path === cleanPath(name)) ?? []);
  const readme = files.find(({ path }) => path.toLowerCase() === "readme.md");
  return present.find(({ path }) => isMarkdown(path)) ?? readme ?? present[0];
}

/** A file that only shares its name with a skill's must not fail the lint. */
function passOver(candidate: Candidate, refusal: string): OpenResult {
  const finding = findingOf(leftOut, {
    file: candidate.marker,
    message: `This is not read as a skill: ${refusal}.`,
    hint: 'To make it one, give the folder a SKILL.md with frontmatter. Otherwise rename it, or "exclude" it.',
  });
  return { refusal, findings: [finding] };
}

function refuse(candidate: Candidate, refusal: string, findings: Finding[] = []): OpenResult {
  const finding = findingOf(unreadable, {
    file: candidate.marker,
    message: `This ${candidate.path === candidate.archive ? "archive" : "skill"} is not served: ${refusal}.`,
    hint: 'Fix it, or add it to "exclude" in skillquay.yaml.',
  });
  return { refusal, findings: [...candidate.findings, ...findings, finding] };
}
