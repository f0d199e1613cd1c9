export type Path = readonly (string | number)[];

/** Edits the text of a settings file, and leaves the rest of it as it was. */
export interface Format {
  /** Throws a `SettingsSyntaxError` unless the text is valid. Blank text has no value. */
  parse(text: string): unknown;
  /** Adds or replaces a value, and adds what is missing above it. An index at a list's end adds an item. */
  set(text: string, path: Path, value: unknown): string;
  remove(text: string, path: Path): string;
  /** Whether the object or list at the path holds nothing, not even a comment. */
  isEmpty(text: string, path: Path): boolean;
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
