// What a skill's page needs from the text of its files.
import { estimateTokens } from "../../catalog/base/estimate-tokens.ts";
import { excerpt, unixTextOf } from "../../catalog/base/text.ts";
import type { Unkeyed } from "../../catalog/cache/cached.ts";
import { capabilitiesOf } from "../../catalog/lint/capabilities/index.ts";
import { installerTakes } from "../../catalog/lint/compatibility/skills-installer.ts";
import { type Catalog, entryOf, type FileReader } from "../../catalog/model/catalog.ts";
import { examplesFileOf } from "../../catalog/model/evals-file.ts";
import { sharedFilesOf } from "../../catalog/model/shared-files.ts";
import { examplesIn } from "../../catalog/read/evals.ts";
import { splitDocument } from "../../catalog/read/frontmatter/delimiters.ts";
import type { Skill } from "../../schema/manifest.ts";

const MAX_EXAMPLES = 3;
const MAX_EXAMPLE_LENGTH = 160;

export type Analysis = Awaited<ReturnType<typeof analyze>>;

type Readers = Unkeyed<{ catalog: Catalog; readShared: FileReader }>;

export async function analyze({ release, from }: { release: Skill; from: Readers }) {
  const { catalog, readShared } = from.value;
  const { entry } = release;
  const files = [...(await catalog.readFiles(release.files)), ...(await readShared(sharedFilesOf(release)))];
  const instructions = entryOf({ entry, files });
  const text = unixTextOf(instructions.bytes);
  return {
    capabilities: capabilitiesOf({ entry, files }),
    suitsInstaller: installerTakes({ skill: release, entry: instructions }),
    frontmatter: splitDocument(text).block?.text,
    tokens: estimateTokens(text),
    examples: examplesToShow(examplesIn(examplesFileOf({ files }))),
  };
}

/** Those that need no cut come first. */
function examplesToShow(examples: string[]): string[] {
  const isLong = (text: string) => Number(text.length > MAX_EXAMPLE_LENGTH);
  const shown = examples.sort((a, b) => isLong(a) - isLong(b)).map((text) => excerpt(text, MAX_EXAMPLE_LENGTH));
  return [...new Set(shown)].slice(0, MAX_EXAMPLES);
}
