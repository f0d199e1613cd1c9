// jsonc-parser finds the places and applies the edits. Its own `modify` is not used, because that reformats the
// neighbouring values and moves their comments, so that removing an entry would not restore the file.
import {
  applyEdits,
  createScanner,
  type Edit,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { positionAt } from "../../base/text.ts";
import { type Format, nested, newlineOf, type Path, SettingsSyntaxError } from "./format.ts";

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

/** JSON, with comments and trailing commas. */
export const json: Format = {
  parse(text) {
    const errors: ParseError[] = [];
    const data = parse(text, errors, LENIENT);
    const [first] = errors;
    if (!first) return data;
    const problem = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
    throw new SettingsSyntaxError(problem.toLowerCase(), positionAt(text, first.offset).line);
  },

  set(text, path, value) {
    let depth = path.length;
    while (depth >= 0 && !nodeAt(text, path.slice(0, depth))) depth--;
    if (depth < 0) {
      const separator = /(^|\n)$/.test(text) ? "" : newlineOf(text);
      return text + separator + printed(text, nested(path, value), "") + newlineOf(text);
    }
    const node = nodeAt(text, path.slice(0, depth)) as Node;
    const [key, ...below] = path.slice(depth);
    if (key !== undefined) return applyEdits(text, appending(text, node, key, nested(below, value)));
    const content = printed(text, value, indentAt(text, node.offset));
    return applyEdits(text, [{ offset: node.offset, length: node.length, content }]);
  },

  remove(text, path) {
    const node = nodeAt(text, path);
    if (!node) return text;
    if (!node.parent) return text.slice(0, node.offset) + text.slice(endOf(node)).replace(/^\r?\n/, "");
    return applyEdits(text, removing(text, node.parent.type === "property" ? node.parent : node));
  },

  isEmpty(text, path) {
    const node = nodeAt(text, path);
    return node !== undefined && /^(\{\s*\}|\[\s*\])$/.test(text.slice(node.offset, endOf(node)));
  },
};

function nodeAt(text: string, path: Path): Node | undefined {
  const root = parseTree(text, [], LENIENT);
  return root && findNodeAtLocation(root, [...path]);
}

/** The new member goes on a line of its own, after the last one and its comments. */
function appending(text: string, container: Node, key: string | number, value: unknown): Edit[] {
  const last = container.children?.at(-1);
  const outer = indentAt(text, container.offset);
  const indent = outer + indentUnitOf(text);
  const member = (typeof key === "string" ? `${JSON.stringify(key)}: ` : "") + printed(text, value, indent);
  const hasTrailingComma = last && commaAfter(text, last) !== undefined;
  const isBare = container.length === "{}".length;
  const ending = (hasTrailingComma ? "," : "") + (isBare ? newlineOf(text) + outer : "");
  const line = insertion(beforeSpace(text, endOf(container) - 1), newlineOf(text) + indent + member + ending);
  return last && !hasTrailingComma ? [insertion(endOf(last), ","), line] : [line];
}

/** The reverse of `appending`. Comments around the member stay. */
function removing(text: string, member: Node): Edit[] {
  const container = member.parent as Node;
  const siblings = container.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous));
  const start = beforeSpace(text, member.offset);
  const rest = text.slice(endOf(member), endOf(container) - 1);
  const leavesBare = start === container.offset + 1 && rest === newlineOf(text) + indentAt(text, container.offset);
  // A line comment above the member needs the line end, unless another follows.
  const keepsLineEnd =
    !/^,?\r?\n/.test(rest) && /\/\/.*$/.test(text.slice(text.lastIndexOf("\n", start - 1) + 1, start));
  const from = keepsLineEnd ? text.indexOf("\n", start) + 1 || start : start;
  const removal = deletion(Math.min(from, member.offset), endOf(member) + (leavesBare ? rest.length : 0));
  return comma === undefined ? [removal] : [removal, deletion(comma, comma + 1)];
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** In the file's own indentation and line ends, with each list of strings on one line. */
function printed(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnitOf(text))
    .replace(/\[(\n\s*".*",?)+\n\s*\]/g, (list) => list.replace(/(,?)\n\s*/g, (_, comma) => comma && ", "))
    .replaceAll("\n", newlineOf(text) + indent);
}

const endOf = ({ offset, length }: Node) => offset + length;
const beforeSpace = (text: string, offset: number) => text.slice(0, offset).trimEnd().length;
const indentUnitOf = (text: string) => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
const indentAt = (text: string, offset: number) =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
const insertion = (offset: number, content: string): Edit => ({ offset, length: 0, content });
const deletion = (offset: number, end: number): Edit => ({ offset, length: end - offset, content: "" });
