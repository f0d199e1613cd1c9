// Settings are read as syntax trees, not as values: a tree survives a syntax error, keeps both of two equal keys,
// and knows where each part is written.
import { getNodeValue, type Node } from "jsonc-parser";
import { limits } from "../../../schema/limits.ts";
import { parseJsonTree } from "../../base/json.ts";

const TOO_DEEP = `it is nested past the limit of ${limits.nesting} levels`;

export interface JsonProblem {
  offset: number;
  reason: string;
}

/** As much of the text as can be read. Agents refuse comments and trailing commas, so those are problems too. */
export function parseJson(text: string): { root?: Node; problem?: JsonProblem } {
  const { root, error } = parseJsonTree(text);
  const tooDeep = root ? cutBelow(root, limits.nesting) : !error && { offset: 0 };
  if (tooDeep) return { root, problem: { offset: tooDeep.offset, reason: TOO_DEEP } };
  if (!error) return { root };
  return { root, problem: { offset: error.offset, reason: `it is not valid JSON (${wordsFor(error, text)})` } };
}

/** Empties the lists and objects at this depth, so that no walk of the tree can overflow the stack. Gives the first. */
function cutBelow(node: Node, depth: number): Node | undefined {
  if (node.type !== "property" && depth === 0) return node.children?.splice(0).length ? node : undefined;
  const inner = node.type === "property" ? depth : depth - 1;
  return (node.children ?? []).map((child) => cutBelow(child, inner)).find(Boolean);
}

function wordsFor({ cause, offset }: { cause: string; offset: number }, text: string): string {
  if (/[\]}]/.test(text.charAt(offset)) && text.slice(0, offset).trimEnd().endsWith(","))
    return "it has a trailing comma";
  return cause === "invalid comment token" ? "it has a comment" : cause;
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
