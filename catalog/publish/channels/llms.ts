import { contentUrl } from "../../../schema/content-url.ts";
import type { Manifest, Skill } from "../../../schema/manifest.ts";
import { MANIFEST_FILE } from "../../../schema/names.ts";
import { counted, oneLine } from "../../base/text.ts";
import { entryOf } from "../../model/catalog.ts";
import { baseUrlOf, titleOf } from "./names.ts";

/** The catalog as llmstxt.org lays it out. */
export function llmsText(manifest: Manifest): string {
  const base = baseUrlOf(manifest) ?? "";
  const asText = (text: string) => oneLine(text).replace(/[\\[\]<]/g, "\\$&");
  const lineOf = (skill: Skill) =>
    `- [${skill.id}](${base}${contentUrl(manifest, entryOf(skill))}): ` +
    `${skill.deprecated ? "(Deprecated.) " : ""}${asText(skill.description)}`;
  return [
    `# ${asText(titleOf(manifest))}`,
    `> ${asText(manifest.description ?? `A catalog of ${counted(manifest.skills.length, "Agent Skill")}.`)}`,
    "Each link below is a skill's instructions, in Markdown. The manifest lists its other files.",
    "## Skills",
    manifest.skills.map(lineOf).join("\n"),
    "## Optional",
    `- [Manifest](${base}${MANIFEST_FILE}): every skill and file, with digests\n`,
  ].join("\n\n");
}
