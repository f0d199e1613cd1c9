import type { Skill } from "../../schema/manifest.ts";
import { unixTextOf } from "../base/text.ts";
import { type Catalog, entryOf } from "../model/catalog.ts";
import { isCodexSettings } from "../model/markers.ts";
import { splitDocument } from "./frontmatter/delimiters.ts";
import type { Restrictions } from "./frontmatter/restrictions.ts";

/** This spares most skills the YAML parser. With an escape, YAML can spell any key. */
const MAY_RESTRICT = /(hooks|disallowed.?tools|invocation)["']?\s*[:：]|\\[xu]/i;

/** Read from the release's own files, since a manifest that an older version built does not list them all. */
export async function restrictionsOf(catalog: Catalog, release: Pick<Skill, "entry" | "files">): Promise<Restrictions> {
  const files = await catalog.readFiles([entryOf(release), ...release.files.filter(isCodexSettings)]);
  const [text = "", codexSettings = ""] = files.map(({ bytes }) => unixTextOf(bytes));
  if (!MAY_RESTRICT.test(`${splitDocument(text).block?.text}\n${codexSettings}`)) return {};
  const [{ parseDocument }, { restrictionsIn }] = await Promise.all([
    import("./frontmatter/parse.ts"),
    import("./frontmatter/restrictions.ts"),
  ]);
  return restrictionsIn(parseDocument(text), codexSettings);
}
