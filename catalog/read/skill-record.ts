import type { Finding } from "../../schema/finding.ts";
import type { Inclusion, Skill } from "../../schema/manifest.ts";
import { groupBy, nonEmpty } from "../base/collections.ts";
import { detached } from "../base/text.ts";
import { isWithholding, type TextLocation } from "../model/finding.ts";
import type { FileLocation } from "../tree/index.ts";
import type { Candidate } from "./discover/in-folders.ts";
import type { SkillFields } from "./frontmatter/fields.ts";
import type { OpenSkill } from "./open-skill.ts";
import { type FileReferences, outsideReferencesOf, type ReferenceSearch } from "./shared/references.ts";

/** What is kept of a skill once its bytes are let go. */
export interface SkillRecord {
  name: string;
  /** Inside an archive, the archive's path comes first. */
  path: string;
  archive?: string;
  /** Where the name is written. */
  namedAt: TextLocation;
  /** Where its requirements are written, if it has any. */
  requiresAt?: TextLocation;
  release: SkillFields & Pick<Skill, "digest" | "entry" | "files" | "path">;
  findings: Finding[];
  /** Its files that name paths which are not its own. Undefined if they were not looked for. */
  references?: FileReferences[];
  /** When its own files run something, if that was asked. */
  runs?: "automatically" | "on request" | "never";
}

export function recordOf(skill: OpenSkill, findings: Finding[], search: ReferenceSearch): SkillRecord {
  const { path, archive, digest, entry } = skill;
  const references = outsideReferencesOf(skill.files, entry.path, search);
  const kept = detached({ name: skill.name, fields: skill.fields, findings, references });
  const files = skill.files.map(({ record }) => record);
  const at = (...keys: string[]) => ({ file: entry.sourcePath, ...skill.document.frontmatter?.positionOf(keys) });
  return {
    name: kept.name,
    path,
    archive,
    namedAt: at("name"),
    requiresAt: skill.fields.requires && at("metadata", "requires"),
    release: { ...kept.fields, digest, entry: entry.path, files, path: archive ?? path },
    findings: kept.findings,
    references: kept.references,
  };
}

/** `ofSharedFiles` are the findings that its shared files add. */
export function ownerOf({ name, release, findings }: SkillRecord, ofSharedFiles: readonly Finding[] = []): Owner {
  const { path, version, digest } = release;
  return { name, path, version, digest, findings: [...findings, ...ofSharedFiles] };
}

/** Where each file's content can be read again. */
export function locatorsOf({ files }: Candidate, { release }: SkillRecord): [digest: string, FileLocation][] {
  return release.files.map(({ digest }, index) => [digest, (files[index] as Candidate["files"][number]).locator]);
}

// A skill can hold another's files, by nesting or by a link. They must leave it when that other skill is hidden.

/** What is known of a skill once it has been read. */
export type Owner = Omit<Inclusion, "files"> & { findings: Finding[] };

/** `owners` are by their folder. A withheld one keeps its errors, so that `hideReleases` takes its files out. */
export function inclusionsOf({ files }: Candidate, owners: ReadonlyMap<string, Owner>): Inclusion[] | undefined {
  const inclusions = [...groupBy(files, ({ owner }) => owner)].flatMap(([folder, borrowed]) => {
    const owner = folder !== undefined && owners.get(folder);
    const paths = borrowed.map(({ path }) => path);
    return owner ? inclusionOf(owner, paths) : [];
  });
  return nonEmpty(inclusions);
}

export function inclusionOf({ name, path, version, digest, findings }: Owner, files: string[]): Inclusion {
  const errors = findings.filter(isWithholding);
  return { name, path, version, digest, files, ...(errors.length > 0 && { findings: errors }) };
}
