export type Path = readonly (string | number)[];

/** The text of a settings file. An edit leaves the rest of it as it was, and loses no comment. */
export interface Document {
  readonly text: string;
  /** Throws a `SettingsSyntaxError` unless the text is valid. */
  get(path: Path): unknown;
  /** As `get`, but an object or a list may come without its members, which is quick in a large file. */
  peek(path: Path): unknown;
  /** Adds or replaces a value, and adds what is missing above it. An index at a list's end adds an item. */
  set(path: Path, value: unknown): void;
  remove(path: Path): void;
  /** Gives the path's last key another name. */
  rename(path: Path, key: string): void;
  /** Whether the object or list at the path holds nothing, not even a comment. */
  isEmpty(path: Path): boolean;
}

export class SettingsSyntaxError extends Error {
  readonly line: number;

  constructor(problem: string, line: number) {
    super(problem);
    this.line = line;
  }
}

export function valueAt(data: unknown, path: Path): unknown {
  return path.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], data);
}

/** The smallest document that has the value at the path. */
export function nested(path: Path, value: unknown): unknown {
  return path.reduceRight((inner, key) => (typeof key === "number" ? [inner] : { [key]: inner }), value);
}

export const newlineOf = (text: string) => (text.includes("\r\n") ? "\r\n" : "\n");
