import { type Document, isAlias, isCollection, isMap, isNode, isScalar, isSeq, type Pair, Scalar } from "yaml";
import { describeError } from "../../base/errors.ts";
import { type Position, positionAt } from "../../base/text.ts";
import { parseYaml, type YamlOptions } from "./parse.ts";

export type KeyPath = readonly PropertyKey[];

export interface YamlProblem extends Position {
  message: string;
}

interface ParseOptions extends YamlOptions {
  /** The lines that precede the YAML in its file. */
  linesBefore?: number;
}

/** A YAML mapping that still knows how and where each value was written. */
export class YamlBlock {
  readonly text: string;
  readonly document: Document;
  readonly data: Record<string, unknown>;
  readonly #linesBefore: number;

  private constructor(text: string, document: Document, linesBefore: number) {
    this.text = text;
    this.document = document;
    this.#linesBefore = linesBefore;
    this.data = document.toJS() ?? {};
  }

  /** `text` has `\n` line ends. */
  static parse(text: string, options: ParseOptions = {}): YamlBlock | YamlProblem {
    const { linesBefore = 0 } = options;
    const problemAt = (offset: number, message: string) => ({
      ...shifted(text, offset, linesBefore),
      message: slipAt(text, offset) ?? message,
    });
    try {
      const document = parseYaml(text, options);
      if ("message" in document) return problemAt(document.offset, document.message);
      if (document.contents && !isMap(document.contents)) return problemAt(0, "Expected lines of key: value");
      return new YamlBlock(text, document, linesBefore);
    } catch (error) {
      return problemAt(0, describeError(error));
    }
  }

  /** A scalar as its author wrote it: `1.10` stays "1.10". Undefined when absent, empty or a collection. */
  textAt(path: KeyPath): string | undefined {
    const node = this.#nodeAt(path);
    if (!isScalar(node) || node.value === null) return undefined;
    return (typeof node.value === "string" ? node.value : (node.source ?? String(node.value))).trim() || undefined;
  }

  /** Words that YAML took for a list or a mapping, such as `[Beta]` or an indented `Use when: asked`. */
  wordsAt(path: KeyPath): string | undefined {
    const node = this.#nodeAt(path);
    if (!isCollection(node) || !node.range || node.items.length === 0) return undefined;
    const lines = this.text.slice(node.range[0], node.range[1]).split("\n");
    return lines
      .map((line) => line.trim().replace(/^- +/, ""))
      .join(" ")
      .trim();
  }

  /** The scalars of a list, as written. With `key`, the scalar at that key of each item. */
  listAt(path: KeyPath, ...key: KeyPath): string[] | undefined {
    const node = this.#nodeAt(path);
    return isSeq(node) ? node.items.flatMap((_, index) => this.textAt([...path, index, ...key]) ?? []) : undefined;
  }

  /** Where a value or its key is in the file. For an absent one, where its nearest parent is. */
  positionOf(path: KeyPath, part: "key" | "value" = "value"): Position {
    if (path.length === 0) return shifted(this.text, 0, this.#linesBefore);
    const node = (part === "key" && pairIn(this.#nodeAt(path.slice(0, -1)), path.at(-1))?.key) || this.#nodeAt(path);
    if (isNode(node) && node.range) return shifted(this.text, node.range[0], this.#linesBefore);
    return this.positionOf(path.slice(0, -1), "key");
  }

  #nodeAt(path: KeyPath): unknown {
    let node: unknown = this.document.contents;
    for (const key of path) {
      node = isSeq(node) ? node.items[Number(key)] : pairIn(node, key)?.value;
      if (isAlias(node)) node = node.resolve(this.document);
    }
    return node;
  }
}

/** Of two with one key, the last. */
function pairIn(node: unknown, key: PropertyKey | undefined): Pair | undefined {
  if (!isMap(node)) return undefined;
  const wanted = String(key);
  return node.items.findLast(({ key }) => key instanceof Scalar && `${key.value}` === wanted);
}

/** What a faulty line looks like, and its cause: the library would speak of implicit keys and compact mappings. */
const SLIPS: [RegExp, string][] = [
  [/^ *(?:[\w.-]+:|-)?[\u00a0\u3000]/, "This line has a no-break or full-width space where a plain one is needed"],
  [/^ *[\w.-]+：/, "This line has a full-width colon where a plain one is needed"],
  [/^ *[\w.-]+:[^\s/]/, "A colon needs a space after it"],
  [/^ *[\w.-]+ ?: +[^\s"'[{|>].*:( |$)/, "A value that holds a colon needs quotes"],
  [/^```/, "This line is a Markdown code fence"],
  [/^(<{7}|={7}|>{7})/, "This line is left from a merge conflict"],
];

function slipAt(text: string, offset: number): string | undefined {
  const [line = ""] = text.slice(text.lastIndexOf("\n", offset - 1) + 1).split("\n", 1);
  return SLIPS.find(([look]) => look.test(line))?.[1];
}

function shifted(text: string, offset: number, linesBefore: number): Position {
  const { line, column } = positionAt(text, offset);
  return { line: line + linesBefore, column };
}
