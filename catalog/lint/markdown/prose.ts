import type { OpenFile } from "../../read/open-file.ts";
import { contextsIn } from "../../read/shared/markdown-spans.ts";

/** The matches that a reader would see as prose: outside frontmatter, code and comments. `pattern` is global. */
export function* proseMatches({ text }: OpenFile, pattern: RegExp): Generator<RegExpExecArray> {
  const contextAt = contextsIn(text);
  for (const match of text.matchAll(pattern)) if (contextAt(match.index) === "prose") yield match;
}
