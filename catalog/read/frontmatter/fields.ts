import type { Skill } from "../../../schema/manifest.ts";
import { isValidName, toValidName } from "../../../schema/names.ts";
import { nonEmpty } from "../../base/collections.ts";
import { digestOf, hexOf } from "../../base/digest.ts";
import { baseName } from "../../base/paths.ts";
import type { Candidate } from "../discover/in-folders.ts";
import type { KeyPath, YamlBlock } from "../yaml/block.ts";

export type SkillFields = Pick<
  Skill,
  | "description"
  | "whenToUse"
  | "version"
  | "tags"
  | "author"
  | "category"
  | "license"
  | "compatibility"
  | "repository"
  | "manualOnly"
  | "guards"
  | "usesLoader"
  | "requires"
>;

const MAX_FALLBACK = 1024;

/** The frontmatter name if valid, else the folder name made valid, and never empty. */
export function nameFor(
  location: Pick<Candidate, "folderName" | "archive">,
  frontmatter?: YamlBlock,
  sidecar?: YamlBlock,
): string {
  const written = frontmatter?.textAt(["name"]) ?? "";
  if (isValidName(written)) return written;
  const folder = location.folderName ?? baseName(location.archive ?? "").replace(/\.\w+$/, "");
  const name = toValidName(folder) || toValidName(written) || toValidName(sidecar?.textAt(["name"]) ?? "");
  if (name) return name;
  return folder || written ? `skill-${hexOf(digestOf((folder || written).normalize())).slice(0, 8)}` : "skill";
}

/** Each catalog field from `metadata`, else the top level, else the side-car. */
export function fieldsOf(body: string, frontmatter?: YamlBlock, sidecar?: YamlBlock): SkillFields {
  function first<Value>(key: string, read: (yaml: YamlBlock, path: KeyPath) => Value | undefined): Value | undefined {
    const inFrontmatter = frontmatter && (read(frontmatter, ["metadata", key]) ?? read(frontmatter, [key]));
    return inFrontmatter ?? (sidecar && (read(sidecar, [key]) ?? read(sidecar, ["metadata", key])));
  }
  return {
    description:
      frontmatter?.textAt(["description"]) ??
      sidecar?.textAt(["description"]) ??
      frontmatter?.wordsAt(["description"]) ??
      firstParagraph(body),
    whenToUse: first("when_to_use", (yaml, path) => text(yaml, path) ?? yaml.wordsAt(path)),
    version: first("version", text),
    tags: [...new Set(first("tags", commaList))],
    author: first("author", author) ?? first("authors", author) ?? first("skill-author", author),
    category: first("category", (yaml, path) => text(yaml, path) ?? text(yaml, [...path, 0])),
    license: first("license", text),
    compatibility: first("compatibility", (yaml, path) => text(yaml, path) ?? yaml.wordsAt(path)),
    repository: first("repository", (yaml, path) => text(yaml, path) ?? text(yaml, [...path, "url"])),
    requires: [frontmatter, sidecar].map((yaml) => yaml && requires(yaml)).find(Boolean),
  };
}

/** Only from `metadata`: at the top level, other tools use the key for programs and packages. */
function requires(yaml: YamlBlock): string[] | undefined {
  return nonEmpty([...new Set(commaList(yaml, ["metadata", "requires"]))]);
}

function text(yaml: YamlBlock, path: KeyPath): string | undefined {
  return yaml.textAt(path);
}

function author(yaml: YamlBlock, path: KeyPath): string | undefined {
  const several = yaml.listAt(path)?.join(", ") || yaml.listAt(path, "name")?.join(", ") || undefined;
  return yaml.textAt(path) ?? yaml.textAt([...path, "name"]) ?? several;
}

function commaList(yaml: YamlBlock, path: KeyPath): string[] | undefined {
  // Told that metadata holds only strings, authors put quotes around the whole list.
  const unbracketed = yaml.textAt(path)?.replace(/^\[(.*?)\]?$/s, (_, items) => items.replace(/["']/g, ""));
  const listed = yaml.listAt(path) ?? unbracketed?.split(/[,，、]/);
  return listed?.map((tag) => tag.trim()).filter(Boolean);
}

/** The first run of prose, or failing that the first heading. */
function firstParagraph(body: string): string {
  const lines = body.slice(0, 16 * MAX_FALLBACK).replace(/<!--.*?-->|^```.*?^```/gms, "");
  const blocks = lines.split(/\n[ \t]*\n|^(#{1,6} .*|.+\n={3,})$/m).map((block) => block?.trim() ?? "");
  const worded = blocks.filter((block) => /[\p{L}\p{N}]/u.test(block));
  const paragraph = worded.find((block) => !/^#|={3}$/.test(block)) ?? worded[0]?.replace(/^#+|\n=+$/g, "") ?? "";
  const flat = paragraph.replace(/\s+/g, " ").trim();
  return flat.length > MAX_FALLBACK ? `${flat.slice(0, MAX_FALLBACK - 1).toWellFormed()}…` : flat;
}
