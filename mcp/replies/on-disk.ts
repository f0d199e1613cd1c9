import { ContentError, describeError } from "../../catalog/base/errors.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { MANIFEST_FILE, type Skill } from "../../schema/manifest.ts";
import type { ServerOptions } from "../options.ts";
import { referenceTo } from "./calls.ts";

const READ_AS_TEXT = /\.(md|mdx|markdown|txt|rst)$|^(licen[cs]e|notice|skill\.(ya?ml|json)|agents\/openai\.yaml)$/i;

/** Whether the skill has files to run or copy, beside those to read. */
export function hasScriptsOrAssets({ files, shared = [] }: Skill): boolean {
  return [...files, ...shared].some(({ path }) => /^(scripts|assets)\//.test(path) || !READ_AS_TEXT.test(path));
}

/** Where the skill's files are on the agent's disk, or else how to get them there. */
export async function whereOnDisk(
  catalog: Catalog,
  skill: Skill,
  options: ServerOptions,
): Promise<{ note: string; folder?: string }> {
  if (options.transport === "stdio") {
    try {
      const { cachedCopyOf } = await import("../../catalog/install/disk/cached-copy.ts");
      const folder = await cachedCopyOf(catalog, skill);
      return { folder, note: `Its files are on disk, not to be edited, in ${folder}` };
    } catch (error) {
      if (error instanceof ContentError) throw error;
      // The instructions are still worth having when the cache is full or the source is down.
      options.onWarning?.(`No local copy of ${skill.id} could be made: ${describeError(error)}`);
    }
  }
  const source = publicSourceOf(catalog, skill);
  // An installed copy has no shared files.
  const install =
    source && !skill.shared ? `, or run: skillquay install ${referenceTo(catalog, skill)} --from ${source}` : ".";
  return { note: `Its files are not on your disk. To run or use one, save it from read_skill_file${install}` };
}

const MAX_SOURCE = 200;
/** A remote address that no shell would read anything into. */
const PLAIN_ADDRESS = /^(https?:\/\/|ssh:\/\/|git@)[\w@:./~%+-]+$/;

/** A source that gives this skill under this id. */
function publicSourceOf(catalog: Catalog, skill: Skill): string | undefined {
  const { url } = catalog.manifest;
  const origin = catalog.sourceOf(skill);
  const repository = skill.scope || origin?.path ? undefined : origin?.repository;
  const source = url ? `${url.replace(/\/$/, "")}/${MANIFEST_FILE}` : repository;
  return source && source.length <= MAX_SOURCE && PLAIN_ADDRESS.test(source) ? source : undefined;
}
