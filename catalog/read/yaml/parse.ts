import { Composer, type CST, type Document, isNode, Lexer, Parser, visit } from "yaml";
import { limits } from "../../../schema/limits.ts";

export interface YamlError {
  offset: number;
  message: string;
}

export interface YamlOptions {
  /** Reads every scalar as text, so that a commit such as 1e1000 survives. */
  allText?: boolean;
  allowDuplicateKeys?: boolean;
}

/** The library's `parseDocument`, stage by stage: its last stage recurses, and can end the process if it goes too deep. */
export function parseYaml(text: string, { allText, allowDuplicateKeys }: YamlOptions): Document | YamlError {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    if (parser.stack.length > limits.nesting) {
      return { offset: parser.offset, message: `Its nesting is past the limit of ${limits.nesting} levels` };
    }
  }
  tokens.push(...parser.end());

  const schema = allText ? "failsafe" : "core";
  const composer = new Composer({ schema, uniqueKeys: !allowDuplicateKeys, logLevel: "silent" });
  const [document, ...further] = [...composer.compose(tokens, true, text.length)] as [Document, ...Document.Parsed[]];
  const [error] = document.errors;
  if (error) return { offset: error.pos[0], message: error.message };
  const second = further.find(({ contents }) => contents && contents.range[1] > contents.range[0]);
  if (second) return { offset: second.range[0], message: "A second document starts here, and only one is read" };
  return (text.includes("*") && aliasError(document)) || document;
}

/** The library bounds how far aliases expand, but not how many there are, and lets a circular one through. */
function aliasError(document: Document): YamlError | undefined {
  let fault: YamlError | undefined;
  let count = 0;
  visit(document, {
    Alias(_, alias, ancestors) {
      const target = alias.resolve(document);
      const message =
        (++count > limits.aliases && `It has more than the limit of ${limits.aliases} aliases`) ||
        (!target && "A value that starts with * needs quotes, unless it is an alias of an earlier &anchor") ||
        (ancestors.some((ancestor) => isNode(ancestor) && ancestor === target) && "An alias refers to its own holder");
      if (message) fault = { offset: alias.range?.[0] ?? 0, message };
      return fault && visit.BREAK;
    },
  });
  return fault;
}
