// A release's restrictions are read from its own files, since a manifest that an older version built does not list them.
import type { Skill, SkillFile } from "../../schema/manifest.ts";
import { unixTextOf } from "../base/text.ts";
import { type Catalog, entryOf } from "../model/catalog.ts";
import { isCodexSettings } from "../model/markers.ts";
import { splitDocument } from "./frontmatter/delimiters.ts";
import type { Restrictions } from "./frontmatter/restrictions.ts";

type Release = Pick<Skill, "entry" | "files">;

/** This spares most skills the YAML parser. With an escape, YAML can spell any key. */
const MAY_RESTRICT = /hooks|disallowed|invocation|\\[xu\n]/i;

export async function restrictionsOf(catalog: Catalog, release: Release): Promise<Restrictions> {
  return restrictionsInFiles(await catalog.readFiles(filesThatRestrict(release)));
}

/** The instructions come first. */
export const filesThatRestrict = (release: Release): SkillFile[] => [
  entryOf(release),
  ...release.files.filter(isCodexSettings),
];

export async function restrictionsInFiles(files: readonly { bytes: Uint8Array }[]): Promise<Restrictions> {
  const [text = "", codexSettings = ""] = files.map(({ bytes }) => unixTextOf(bytes));
  if (!MAY_RESTRICT.test(`${splitDocument(text).block?.text}\n${codexSettings}`)) return {};
  const [{ parseDocument }, { restrictionsIn }] = await Promise.all([
    import("./frontmatter/parse.ts"),
    import("./frontmatter/restrictions.ts"),
  ]);
  return restrictionsIn(parseDocument(text), codexSettings);
}
