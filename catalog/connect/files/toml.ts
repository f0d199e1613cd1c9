import { isDeepStrictEqual } from "node:util";
import { parse, patch, stringify } from "@decimalturn/toml-patch";
import { describeError } from "../../base/errors.ts";
import { type Format, newlineOf, type Path, SettingsSyntaxError, valueAt } from "./format.ts";

type Table = Record<string, unknown>;

/** Sets a value only at the top level, or in a table there. Keys must need no quotes. */
export const toml: Format = {
  parse(text) {
    try {
      return parse(text);
    } catch (error) {
      const problem = describeError(error).split("\n").at(-1) as string;
      throw new SettingsSyntaxError(problem, (error as { line?: number }).line ?? 1);
    }
  },

  set(text, path, value) {
    const isNew = valueAt(parse(text), path) === undefined;
    const added = isNew && (path.length === 1 ? withTopLevelKey : withTable)(text, path, value);
    return added || patched(text, path, value);
  },

  remove(text, path) {
    // `patch` also takes comments and blank lines that are near, so it is for what is not laid out as `set` does it.
    const cut = path.length === 1 && typeof valueAt(parse(text), path) !== "object" ? withoutKey : withoutTable;
    const shorter = cut(text, path);
    return lacksOnly(shorter, text, path) ? shorter : patched(text, path, undefined);
  },

  isEmpty(text, path) {
    const table = valueAt(parse(text), path);
    return path.length > 0 && table !== undefined && Object.keys(table as Table).length === 0;
  },
};

function patched(text: string, path: Path, value: unknown): string {
  const data = parse(text);
  const [table, key] = [valueAt(data, path.slice(0, -1)) as Table, path.at(-1) as string];
  if (value === undefined) delete table[key];
  else table[key] = value;
  return patch(text, data);
}

/** On the first line, but below a `#:schema` line, which editors look for there. */
function withTopLevelKey(text: string, [key]: Path, value: unknown): string {
  const line = stringify({ [key as string]: value }, { newLine: newlineOf(text) });
  return text.replace(/^(#:.*\r?\n)*/, (directives) => directives + line);
}

/** `patch` would write a new table on one long line. Undefined when its parent is an inline table, which is closed. */
function withTable(text: string, path: Path, value: unknown): string | undefined {
  const newLine = newlineOf(text);
  const table = `[${path.join(".")}]${newLine}${stringify(value, { bracketSpacing: false, inlineTableStart: 0, newLine })}`;
  const endsInNewline = /(^|\n)$/.test(text);
  const appended = endsInNewline ? text + (text && newLine) + table : text + newLine + newLine + table.trimEnd();
  try {
    parse(appended);
    return appended;
  } catch {
    return undefined;
  }
}

const withoutKey = (text: string, [key]: Path) => text.replace(new RegExp(`^${key} *=.*\\r?\\n?`, "m"), "");

/** The table and those inside it, each with the blank line above it. Comments after its last key stay. */
function withoutTable(text: string, path: Path): string {
  const header = String.raw`\[${path.join("\\.")}(\.[\w.-]+)?\].*`;
  const keys = String.raw`((\r?\n[ \t]*(#.*)?)*?\r?\n[ \t]*[^\s#[].*)*`;
  return text.replace(new RegExp(String.raw`(^|\r?\n|\r?\n\r?\n)${header}${keys}`, "g"), "").replace(/^\r?\n$/, "");
}

/** Whether `shorter` holds all that `text` does, except for the value at the path. */
function lacksOnly(shorter: string, text: string, path: Path): boolean {
  try {
    const [found, expected] = [parse(shorter), parse(patched(text, path, undefined))];
    // A table that was only named in the headers of its members goes with the last of them.
    if (path.length > 1) found[path[0] as string] ??= {};
    return isDeepStrictEqual(structuredClone(found), structuredClone(expected));
  } catch {
    return false;
  }
}
