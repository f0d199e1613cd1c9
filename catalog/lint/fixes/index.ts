import { fixEncoding } from "./encoding.ts";
import { fixFileCase } from "./file-case.ts";
import type { Fix } from "./fix.ts";
import { fixFrontmatter, fixSidecarOnly } from "./frontmatter.ts";
import { fixMetadata } from "./metadata.ts";
import { fixQuoting } from "./quoting.ts";
import { fixArgumentHint, fixYamlForm } from "./yaml-form.ts";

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
