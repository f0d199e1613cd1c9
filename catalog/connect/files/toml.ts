// toml-patch finds the places, and edits within one value. Given the whole file, its `patch` would write a new table on
// one long line, and take away the comments and blank lines near what it removes.
import { parse, parseDocument, patch, stringify } from "@decimalturn/toml-patch";
import { isObject, type JsonObject } from "../../base/collections.ts";
import { describeError } from "../../base/errors.ts";
import { Document, nested, newlineOf, type Path } from "./document.ts";

type Block = ReturnType<typeof parseDocument>["cst"][number];

interface Span {
  start: number;
  end: number;
}

/** A table's header, or a key with its value. */
interface Statement extends Span {
  path: Path;
  /** The key as written, and its parts. They are the last names in `path`. */
  key: Span & { parts: string[] };
  /** The path of the header that this is, or stands under. */
  table: Path;
}

export class TomlDocument extends Document {
  get(path: Path): unknown {
    try {
      return structuredClone(valueAt(parse(this.text), path));
    } catch (error) {
      const problem = describeError(error).split("\n").at(-1) as string;
      throw this.syntaxError((error as { line?: number }).line ?? 1, problem);
    }
  }

  set(path: Path, value: unknown): void {
    const holder = this.#holderOf(path);
    if (holder) this.#patch(holder, path, value);
    else if (this.get(path) !== undefined) {
      this.remove(path);
      this.set(path, value);
    } else this.#add(path, value);
  }

  remove(path: Path): void {
    const holder = this.#holderOf(path.slice(0, -1));
    if (holder) this.#patch(holder, path, undefined);
    else for (const statement of this.#statementsIn(path).reverse()) this.#cut(statement);
  }

  rename(path: Path, name: string): void {
    const value = this.get(path);
    for (const { key, path: whole } of this.#statementsIn(path).reverse()) {
      const index = key.parts.length - (whole.length - path.length) - 1;
      if (index >= 0) this.#replace(key, keyOf(key.parts.with(index, name)));
    }
    if (this.get(path) === undefined) return;
    // It is inside an inline table.
    this.set(path.with(-1, name), value);
    this.remove(path);
  }

  isEmpty(path: Path): boolean {
    const table = this.get(path);
    return path.length > 0 && table !== undefined && Object.keys(table as object).length === 0;
  }

  #add(path: Path, value: unknown): void {
    const { text } = this;
    const newLine = newlineOf(text);
    const parent = path.slice(0, -1);
    const lineFor = (key: Path, item: unknown) =>
      stringify({ v: item }, { bracketSpacing: false, inlineTableStart: 0, newLine })
        .trimEnd()
        .replace("v", () => keyOf(key));
    const sibling = this.#statementsIn(parent).findLast(({ table }) => startsWith(parent, table));
    if (path.length === 1) {
      // On the first line, but below a `#:schema` line, which editors look for there.
      this.text = text.replace(/^(#:.*\r?\n)*/, (directives) => directives + lineFor(path, value) + newLine);
    } else if (sibling && (path.length > 2 || !isObject(value)) && typeof path.at(-1) === "string") {
      const end = sibling.end + text.slice(sibling.end).search(/\r?\n|$/);
      this.#replace({ start: end, end }, newLine + lineFor(path.slice(sibling.table.length), value));
    } else {
      const [table, members] = isObject(value) ? [path, value] : [parent, nested(path.slice(-1), value) as JsonObject];
      const header = typeof table.at(-1) === "number" ? `[[${keyOf(table)}]]` : `[${keyOf(table)}]`;
      const lines = [header, ...Object.entries(members).map(([key, item]) => lineFor([key], item))].join(newLine);
      this.text += /(^|\n)$/.test(text) ? (text && newLine) + lines + newLine : newLine + newLine + lines;
    }
  }

  /** Sets or removes what is in one statement's value. Its comments move above it, since `patch` misplaces them. */
  #patch(statement: Statement, path: Path, value: unknown): void {
    const { start, end, key } = statement;
    const { code: before, comments } = splitComments(`v${this.text.slice(key.end, end)}`);
    const [data, inner] = [parse(before), ["v", ...path.slice(statement.path.length)]];
    const depth = inner.findIndex(
      (_, index) => index === inner.length - 1 || valueAt(data, inner.slice(0, index + 1)) === undefined,
    );
    const [parent, last] = [valueAt(data, inner.slice(0, depth)) as JsonObject, inner[depth] as string];
    if (value !== undefined) parent[last] = nested(inner.slice(depth + 1), value);
    else if (Array.isArray(parent)) parent.splice(Number(last), 1);
    else delete parent[last];
    const after = this.text.slice(start, key.end) + patch(before, data, { inlineTableStart: 0 }).trim().slice(1);
    this.#replace({ start, end }, [...comments, after].join(newlineOf(this.text)));
  }

  /** Takes out a statement with its line, and a header with the blank line above it too. Its comments stay. */
  #cut({ start, end, path, table }: Statement): void {
    const { text } = this;
    const lineEnd = end + text.slice(end).search(/\r?\n|$/);
    const comments = splitComments(text.slice(start, lineEnd)).comments.join(newlineOf(text));
    const above = (path === table ? /(\r?\n){0,2}[ \t]*$/ : /(\r?\n)?[ \t]*$/).exec(text.slice(0, start))?.[0] ?? "";
    if (comments) this.#replace({ start, end: lineEnd }, comments);
    else if (above.includes("\n")) this.#replace({ start: start - above.length, end: lineEnd }, "");
    else this.text = text.slice(lineEnd).replace(/^\r?\n/, "");
  }

  #replace({ start, end }: Span, content: string): void {
    this.text = this.text.slice(0, start) + content + this.text.slice(end);
  }

  /** The statement whose value is, or holds, what is at the path. */
  #holderOf(path: Path): Statement | undefined {
    return statementsOf(this.text).find((each) => each.path !== each.table && startsWith(path, each.path));
  }

  #statementsIn(path: Path): Statement[] {
    return statementsOf(this.text).filter((statement) => startsWith(statement.path, path));
  }
}

/** Tables, keys and comments, in the order of the file. */
function blocksOf(text: string): Block[] {
  return parseDocument(text).cst.flatMap((block) => [block, ...("items" in block ? block.items : [])]);
}

function splitComments(text: string): { code: string; comments: string[] } {
  const lines = text.split(/(?<=\n)/);
  const comments = blocksOf(text).flatMap((block) => ("raw" in block ? block : []));
  for (const { start } of comments.map(({ loc }) => loc)) {
    const line = lines[start.line - 1] as string;
    lines[start.line - 1] = line.slice(0, start.column) + line.slice(start.column).replace(/[^\r\n]*/, "");
  }
  return { code: lines.join(""), comments: comments.map(({ raw }) => raw.trimEnd()) };
}

function statementsOf(text: string): Statement[] {
  const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const offsetOf = ({ line, column }: Block["loc"]["start"]) => (lineStarts[line - 1] as number) + column;
  const spanOf = ({ loc }: Pick<Block, "loc">) => ({ start: offsetOf(loc.start), end: offsetOf(loc.end) });
  /** For each list of tables, the index of its latest one. */
  const latest = new Map<string, number>();
  let table: Path = [];
  return blocksOf(text).flatMap((block) => {
    if (!("key" in block)) return [];
    if ("value" in block) {
      const parts = block.key.value;
      return { ...spanOf(block), path: [...table, ...parts], table, key: { ...spanOf(block.key), parts } };
    }
    const parts = block.key.item.value;
    table = [];
    for (const [index, part] of parts.entries()) {
      const name = JSON.stringify([...table, part]);
      if (block.type === "TableArray" && index === parts.length - 1) latest.set(name, (latest.get(name) ?? -1) + 1);
      table = table.concat(part, latest.get(name) ?? []);
    }
    return { ...spanOf(block.key), path: table, table, key: { ...spanOf(block.key.item), parts } };
  });
}

export function valueAt(data: unknown, path: Path): unknown {
  return path.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], data);
}

const startsWith = (path: Path, start: Path) => start.every((key, index) => key === path[index]);

const keyOf = (path: Path) =>
  path.flatMap((key) => (typeof key === "number" ? [] : /^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join(".");
