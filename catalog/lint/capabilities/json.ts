// Settings are read as syntax trees, not as values: a tree survives a syntax error, keeps both of two equal keys,
// and knows where each part is written.
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

export interface JsonProblem {
  offset: number;
  reason: string;
}

/** As much of the text as can be read. Agents refuse comments and trailing commas, so those are problems too. */
export function parseJson(text: string): { root?: Node; problem?: JsonProblem } {
  const errors: ParseError[] = [];
  try {
    const root = parseTree(text, errors, { disallowComments: true });
    const [first] = errors;
    return { root, problem: first && { offset: first.offset, reason: `it is not valid JSON (${wordsFor(first)})` } };
  } catch {
    return { problem: { offset: 0, reason: "it is nested too deeply" } };
  }
}

function wordsFor({ error }: ParseError): string {
  const name = printParseErrorCode(error);
  return name === "InvalidCommentToken" ? "it has a comment" : name.replace(/\B[A-Z]/g, " $&").toLowerCase();
}

export function entriesOf(node: Node | undefined): [key: string, value: Node][] {
  if (node?.type !== "object") return [];
  return (node.children ?? []).flatMap(({ children: [key, value] = [] }) =>
    value ? [[String(key?.value), value]] : [],
  );
}

/** Every value that an object gives for any of these keys. */
export function valuesAt(node: Node | undefined, ...keys: string[]): Node[] {
  return entriesOf(node).flatMap(([key, value]) => (keys.includes(key) ? value : []));
}

/** The items of a list, or else the value itself. */
export function itemsOf(node: Node): Node[] {
  return node.type === "array" ? (node.children ?? []) : [node];
}

export function textOf(node: Node): string {
  return node.type === "string" ? node.value : JSON.stringify(getNodeValue(node));
}

/** The same, as one list of words. */
export function wordsAt(node: Node | undefined, ...keys: string[]): string[] {
  return valuesAt(node, ...keys)
    .flatMap(itemsOf)
    .map(textOf);
}
