import { type Node, type ParseError, type ParseOptions, parseTree, printParseErrorCode } from "jsonc-parser";

export interface JsonTree {
  /** As much as could be read. Without it and without an `error`, the text is nested too deeply for the stack. */
  root?: Node;
  /** The first one, such as "comma expected". */
  error?: { offset: number; cause: string };
}

/** Comments and trailing commas are errors, unless the options allow them. */
export function parseJsonTree(text: string, options: ParseOptions = { disallowComments: true }): JsonTree {
  const errors: ParseError[] = [];
  try {
    const root = parseTree(text, errors, options);
    const [first] = errors;
    if (!first) return { root };
    const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
    return { root, error: { offset: first.offset, cause: cause.toLowerCase() } };
  } catch {
    return {};
  }
}
