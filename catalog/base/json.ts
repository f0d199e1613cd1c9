import { type Node, type ParseError, type ParseOptions, parseTree, printParseErrorCode } from "jsonc-parser";

interface JsonTree {
  /** As much as could be read. Without it and without an `error`, the text is nested too deeply for the stack. */
  root?: Node;
  /** The first one, such as `CommaExpected`. `cause` is the same in words. */
  error?: { offset: number; name: string; cause: string };
}

/** Comments and trailing commas are errors, unless the options allow them. */
export function parseJsonTree(text: string, options: ParseOptions = { disallowComments: true }): JsonTree {
  const errors: ParseError[] = [];
  try {
    const root = parseTree(text, errors, options);
    const [first] = errors;
    if (!first) return { root };
    const name = printParseErrorCode(first.error);
    return { root, error: { offset: first.offset, name, cause: name.replace(/\B[A-Z]/g, " $&").toLowerCase() } };
  } catch {
    return {};
  }
}
