import { fixEncoding, fixFileCase } from "./file.ts";
import type { Fix } from "./fix.ts";
import { fixFrontmatter, fixSidecarOnly } from "./frontmatter.ts";
import { fixQuoting } from "./quoting.ts";
import { fixArgumentHint, fixMetadata, fixYamlForm } from "./values.ts";

/** In an order in which one pass is enough: each sees the skill as those before it left it. */
export const allFixes: Fix[] = [
  fixEncoding,
  fixFileCase,
  fixQuoting,
  fixFrontmatter,
  fixSidecarOnly,
  fixMetadata,
  fixYamlForm,
  fixArgumentHint,
];
