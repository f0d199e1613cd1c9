import { UserError } from "../../base/errors.ts";

export type Path = readonly (string | number)[];

/** The text of a settings file. An edit leaves the rest of it as it was, and loses no comment. */
export abstract class Document {
  text: string;
  /** The file, as messages show it. */
  protected readonly name: string;

  constructor(name: string, text: string) {
    this.name = name;
    this.text = text;
  }

  /** Throws a `syntaxError` unless the text is valid. */
  abstract get(path: Path): unknown;
  /** As `get`, but an object or a list may come without its members, which is quick in a large file. */
  peek(path: Path): unknown {
    return this.get(path);
  }
  /** Adds or replaces a value, and adds what is missing above it. An index at a list's end adds an item. */
  abstract set(path: Path, value: unknown): void;
  abstract remove(path: Path): void;
  /** Gives the path's last key another name. */
  abstract rename(path: Path, key: string): void;
  /** Whether the object or list at the path holds nothing, not even a comment. */
  abstract isEmpty(path: Path): boolean;

  protected syntaxError(line: number, problem: string): UserError {
    const hint = "It was left as it is. Fix that line, and run this again.";
    return new UserError(`${this.name}:${line} cannot be parsed: ${problem}.`, hint);
  }
}

/** The smallest document that has the value at the path. */
export function nested(path: Path, value: unknown): unknown {
  return path.reduceRight((inner, key) => (typeof key === "number" ? [inner] : { [key]: inner }), value);
}

export const newlineOf = (text: string) => (text.includes("\r\n") ? "\r\n" : "\n");
