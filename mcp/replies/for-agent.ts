import { withUnixNewlines } from "../../catalog/base/text.ts";
import { splitDocument } from "../../catalog/read/frontmatter/delimiters.ts";

/** What serves to find, credit or mark a skill. An agent that has loaded it has no more use for these. */
const CATALOG_KEYS = new Set([
  "name",
  "description",
  "version",
  "tags",
  "keywords",
  "author",
  "skill-author",
  "category",
  "license",
  "repository",
  "disable-model-invocation",
]);

/** A SKILL.md for an agent to follow: its body, under whatever else its frontmatter says, such as `compatibility`. */
export function forAgent(skillMd: string): string {
  const text = withUnixNewlines(skillMd);
  const { block, body, flaw } = splitDocument(text);
  // Where frontmatter is not plainly that, or is all there is, any of it may be instructions.
  if (!block || flaw || body.trim() === "") return text.trim();
  const frontmatter = withoutCatalogKeys(block.text, "").trim();
  const instructions = body.replace(/^\s*\n/, "").trimEnd();
  return frontmatter ? `---\n${frontmatter}\n---\n${instructions}` : instructions;
}

/** Works on lines, so that what stays is as written, and YAML that no parser takes loses nothing. */
function withoutCatalogKeys(mapping: string, indent: string): string {
  const entries = mapping.split(new RegExp(`^(?=${indent}[^\\s#-][^\\n]*:(?:\\s|$))`, "m"));
  const kept = entries.map((entry) => {
    const key = entry.slice(0, entry.indexOf(":")).trim();
    if (CATALOG_KEYS.has(key)) return "";
    const [, nested, nestedIndent] = /^metadata:[ \t]*\n(([ \t]+)\w.*)/s.exec(entry) ?? [];
    if (!nested || !nestedIndent) return entry;
    const rest = withoutCatalogKeys(nested, nestedIndent);
    return rest.trim() && `metadata:\n${rest}`;
  });
  return kept.join("");
}
