// The ways in which a text names a file.
import { attempt } from "../../base/errors.ts";
import type { WrittenPath } from "../../model/written-paths.ts";
import { type Prefix, prefixesIn } from "./prefixes.ts";

export type PathInText = WrittenPath & { offset: number; written: string };

const NOT_LOCAL = String.raw`(?! {0,4}[a-zA-Z][\w+.-]{1,20}:|[#/~])`;
const TARGET = String.raw`(?:<${NOT_LOCAL}([^<>\n]{1,500})>|${NOT_LOCAL}((?:[^\s()<>]|\([^\s()]{0,50}\)){1,500}))`;
const TITLE = String.raw`(?: +["'][^\n]{0,200}?["'])? {0,4}`;
const INLINE_LINK = new RegExp(String.raw`\]\( {0,4}${TARGET}${TITLE}\)`, "g");
const LINK_DEFINITION = new RegExp(String.raw`\]:(?<=^ {0,3}\[[^\]\n^]{1,200}\]:) {1,4}${TARGET}${TITLE}$`, "gm");
const PLACEHOLDER = /[{}$*…|[\]]|\.{3}|^(path\/to|your[-_])/i;
/** `[text](url)` and `list[0](x)` name no file. */
const FILE_LIKE = /\/|\.[a-z]\w{0,9}$/i;

/** The targets of Markdown links. */
export function* linksIn(text: string): Generator<PathInText> {
  for (const pattern of [INLINE_LINK, LINK_DEFINITION]) {
    for (const match of text.matchAll(pattern)) {
      const written = match[1] ?? match[2] ?? "";
      const path = decoded(written.replace(/[#?].*/, ""));
      if (PLACEHOLDER.test(path) || !FILE_LIKE.test(path)) continue;
      yield { offset: match.index + match[0].indexOf(written, 2), written, path };
    }
  }
}

function decoded(target: string): string {
  const unescaped = target.replace(/\\([_()])/g, "$1");
  return attempt(() => decodeURIComponent(unescaped)) ?? unescaped;
}

const NAME = String.raw`[\w.@+\-\u00c0-\u1fff\u3040-\ud7ff]`;
const FROM_FIRST_SLASH = new RegExp(`/(?:${NAME}|/){0,500}`, "g");
const VARIABLE = String.raw`(?:\$\{\w{1,60}(?:[:%#][^}\n]{0,80})?\}|\$(?:env:)?\w{1,60}|\{\w{1,60}\}|%\w{1,60}%|\)"?\)?)"?`;
const BEFORE_SLASH = new RegExp(`(?<=(${VARIABLE})|(${NAME}{1,200}))`, "y");
const STARTS_PLACEHOLDER = /[{<*$[]/;

/** Whatever has a slash in it and is neither absolute nor a URL. Slashes are few, so the search starts from them. */
export function* slashedPathsIn(text: string): Generator<PathInText> {
  const prefixOf = prefixesIn(text);
  for (const { 0: rest, index } of text.matchAll(FROM_FIRST_SLASH)) {
    BEFORE_SLASH.lastIndex = index;
    const [, variable, first = ""] = BEFORE_SLASH.exec(text) ?? [];
    if (!variable && !first) continue;
    // `templates/{name}.md` names a folder, and a full stop may end the sentence.
    const isCut = STARTS_PLACEHOLDER.test(text.charAt(index + rest.length));
    const tail = isCut ? rest.slice(0, rest.lastIndexOf("/") + 1) : rest.replace(/(?<=[^./]|\/(?=\.$))\.+$/, "");
    if (variable) {
      const head = variable.startsWith(")") ? substitutionBefore(text, index) : variable;
      yield* after(prefixOf(head), { offset: index - head.length, written: head + tail, path: tail.slice(1) });
    } else {
      // Claude Code reads the file in `@../notes.md`.
      yield { offset: index - first.length, written: first + tail, path: first.replace(/^@(?=\.)/, "") + tail };
    }
  }
}

function after(prefix: Prefix | undefined, found: PathInText): PathInText[] {
  if (!prefix || prefix.up < 0) return [];
  const { up, ...start } = prefix;
  return [{ ...found, ...start, path: "../".repeat(up) + found.path }];
}

const MAX_EXPRESSION = 200;

/** The `$(…)` that ends at an offset, or "". */
function substitutionBefore(text: string, end: number): string {
  let depth = 0;
  for (let at = end - 1; at > Math.max(0, end - MAX_EXPRESSION); at--) {
    if (text[at] === ")") depth++;
    if (text[at] === "(" && --depth === 0) return text[at - 1] === "$" ? text.slice(at - 1, end) : "";
  }
  return "";
}

const PART = String.raw`["'][\w./-]{1,100}["']`;
const PARENTS = String.raw`(?:\.parent\b){1,9}|\.parents\[\d\]`;
const JOINED = new RegExp(
  String.raw`(${PARENTS}|cwd\(\)|\b(?:[A-Z_]{0,30}(?:ROOT|DIR|HERE)|__dirname|__file__\){1,4}|[A-Z_]{0,10}PLUGIN_ROOT["'][\])]\)?))((?: ?[,/]\s{0,40}${PART}){1,20})`,
  "g",
);

/** The paths in Python or JavaScript, with `join(__dirname, "..", "lib")` and `Path(__file__).parent / "lib"`. */
export function* joinedPathsIn(text: string): Generator<PathInText> {
  const prefixOf = prefixesIn(text);
  // The parts of a joined path are no paths of their own.
  yield* slashedPathsIn(text.replace(JOINED, (_, start: string, parts: string) => start + parts.replace(/\//g, " ")));
  for (const { 0: written, 1: start = "", 2: parts = "", index: offset } of text.matchAll(JOINED)) {
    const calls = text
      .slice(Math.max(0, offset - MAX_EXPRESSION), offset)
      .split(/[^\w.()]/)
      .at(-1);
    const path = Array.from(parts.matchAll(/["'](.+?)["']/g), ([, name]) => name).join("/");
    yield* after(prefixOf(calls + start), { offset, written, path });
  }
}

const PYTHON_IMPORT =
  /^[ \t]{0,40}(?:import ([\w.]{1,200})|from (\.{0,9})([\w.]{0,200}) import \(?\s{0,40}(\w{0,100}))/gm;

/** The files that a Python import could load. */
export function* pythonImportsIn(text: string): Generator<PathInText> {
  for (const { 0: written, 1: whole, 2: dots = "", 3: from, 4: name, index } of text.matchAll(PYTHON_IMPORT)) {
    const parts = [...(whole ?? from ?? "").split("."), name].filter(Boolean);
    for (let length = 1; length <= parts.length; length++) {
      const module = "../".repeat(Math.max(0, dots.length - 1)) + parts.slice(0, length).join("/");
      for (const path of [`${module}.py`, `${module}/__init__.py`]) {
        yield { offset: index, written: written.trim(), path, variable: "script" };
      }
    }
  }
}
