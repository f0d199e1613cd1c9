// jsonc-parser finds the places and applies the edits. Its own `modify` is not used, because that reformats the
// neighbouring values and moves their comments, so that removing an entry would not restore the file.
import {
  applyEdits,
  createScanner,
  type Edit,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { positionAt } from "../../base/text.ts";
import { Document, nested, newlineOf, type Path } from "./document.ts";

/** JSON, with comments and trailing commas. */
export class JsonDocument extends Document {
  /** Kept until the next edit. `~/.claude.json` has megabytes, and its agent may write it several times a second. */
  #root: Node | undefined;

  get(path: Path): unknown {
    const node = this.#nodeAt(path);
    return node && structuredClone(getNodeValue(node));
  }

  override peek(path: Path): unknown {
    const node = this.#nodeAt(path);
    return node && getNodeValue({ ...node, children: [] });
  }

  set(path: Path, value: unknown): void {
    this.#liftComments(path);
    const { text } = this;
    let depth = path.length;
    while (depth > 0 && !this.#nodeAt(path.slice(0, depth))) depth--;
    const [node, [key, ...below]] = [this.#nodeAt(path.slice(0, depth)), path.slice(depth)];
    if (!node) {
      const separator = /(^|\n)$/.test(text) ? "" : newlineOf(text);
      this.#edit(insertion(text.length, separator + printed(text, nested(path, value), "") + newlineOf(text)));
    } else if (key === undefined) this.#edit(replacement(node, printed(text, value, indentAt(text, node.offset))));
    else this.#edit(...appending(text, node, key, nested(below, value)));
  }

  remove(path: Path): void {
    this.#liftComments(path);
    const [{ text }, node] = [this, this.#nodeAt(path)];
    if (node?.parent) this.#edit(...removing(text, memberOf(node)));
    else if (node)
      this.#edit(deletion(node.offset, endOf(node) + (/^\r?\n/.exec(text.slice(endOf(node)))?.[0].length ?? 0)));
  }

  rename(path: Path, key: string): void {
    this.#edit(replacement(this.#nodeAt(path)?.parent?.children?.[0] as Node, JSON.stringify(key)));
  }

  isEmpty(path: Path): boolean {
    const node = this.#nodeAt(path);
    return node !== undefined && /^(\{\s*\}|\[\s*\])$/.test(this.text.slice(node.offset, endOf(node)));
  }

  #nodeAt(path: Path): Node | undefined {
    const errors: ParseError[] = [];
    this.#root ??= parseTree(this.text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    for (const { error, offset } of errors) {
      const problem = printParseErrorCode(error).replace(/\B[A-Z]/g, " $&");
      throw this.syntaxError(positionAt(this.text, offset).line, problem.toLowerCase());
    }
    return path.reduce<Node | undefined>((node, key) => {
      if (typeof key === "number") return node?.type === "array" ? node.children?.[key] : undefined;
      const [first, second] =
        node?.children?.filter((child) => child.type === "property" && child.children?.[0]?.value === key) ?? [];
      if (second) throw this.syntaxError(positionAt(this.text, second.offset).line, `"${key}" is there twice`);
      return first?.children?.[1];
    }, this.#root);
  }

  /** Moves the comments inside a value to the lines above it, before the value is replaced or removed. */
  #liftComments(path: Path): void {
    const [{ text }, node] = [this, this.#nodeAt(path)];
    if (!node) return;
    const member = memberOf(node);
    const lineEnd = newlineOf(text) + indentAt(text, member.offset);
    const comments: Edit[] = [];
    const scanner = createScanner(text);
    for (scanner.setPosition(member.offset); scanner.getPosition() < endOf(member); ) {
      scanner.scan();
      if (text[scanner.getTokenOffset()] === "/")
        comments.push(deletion(scanner.getTokenOffset(), scanner.getPosition()));
    }
    const lines = comments.map(({ offset, length }) => text.slice(offset, offset + length) + lineEnd);
    if (lines.length > 0) this.#edit(insertion(member.offset, lines.join("")), ...comments);
  }

  #edit(...edits: Edit[]): void {
    this.text = applyEdits(this.text, edits);
    this.#root = undefined;
  }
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

const memberOf = (node: Node) => (node.parent?.type === "property" ? node.parent : node);
const endOf = ({ offset, length }: Node) => offset + length;
const beforeSpace = (text: string, offset: number) => text.slice(0, offset).trimEnd().length;
const indentUnitOf = (text: string) => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
const indentAt = (text: string, offset: number) =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
const insertion = (offset: number, content: string): Edit => ({ offset, length: 0, content });
const deletion = (offset: number, end: number): Edit => ({ offset, length: end - offset, content: "" });
const replacement = ({ offset, length }: Node, content: string): Edit => ({ offset, length, content });
