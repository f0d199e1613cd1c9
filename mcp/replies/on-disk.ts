import { ContentError, describeError } from "../../catalog/base/errors.ts";
import { oneLine } from "../../catalog/base/text.ts";
import type { Skill } from "../../schema/manifest.ts";
import type { ArchiveLink, ReplyContext } from "../tool.ts";
import { installCommandOf } from "./calls.ts";
import { servedLayoutOf } from "./restricted.ts";

const READ_AS_TEXT = /\.(md|mdx|markdown|txt|rst)$|^(licen[cs]e|notice|skill\.(ya?ml|json)|agents\/openai\.yaml)$/i;

/** Whether the skill has files to run or copy, beside those to read. */
export function hasScriptsOrAssets({ files, shared = [] }: Skill): boolean {
  return [...files, ...shared].some(({ path }) => /^(scripts|assets)\//.test(path) || !READ_AS_TEXT.test(path));
}

/** Where the skill's files are on the agent's disk, or else how to get them there. */
export async function whereOnDisk(skill: Skill, context: ReplyContext): Promise<{ note: string; folder?: string }> {
  const { catalog, options, linkToArchive } = context;
  const install = catalog.groupsOf(skill) ? undefined : installCommandOf(catalog, skill);
  try {
    if (options.transport === "stdio") {
      const { cachedCopyOf } = await import("../../catalog/install/disk/cached-copy.ts");
      const folder = await cachedCopyOf(catalog, skill, await servedLayoutOf(catalog, skill));
      return { folder, note: `Its files are on disk, not to be edited, in ${folder}` };
    }
    const link = await linkToArchive?.(catalog, skill);
    if (link) return { note: downloadNote(link) + (install ? `\nOr run: ${install}` : "") };
  } catch (error) {
    if (error instanceof ContentError) throw error;
    // The instructions are still worth having when the cache is full or the source is down.
    const copy = options.transport === "stdio" ? "local copy" : "archive";
    options.onWarning?.(`No ${copy} of ${skill.id} could be made: ${describeError(error)}`);
  }
  return {
    note: `Its files are not on your disk. To run or use one, save it from read_skill_file${install ? `, or run: ${install}` : "."}`,
  };
}

function downloadNote({ url, digest, folder, minutes }: ArchiveLink): string {
  return [
    `Its files are not on your disk. To run or use one, download this zip within ${minutes} minutes, check its digest, ` +
      `and unpack it into an empty folder. The skill is in ${oneLine(folder)}/ there.`,
    url,
    digest,
  ].join("\n");
}
