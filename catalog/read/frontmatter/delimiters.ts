import { limits } from "../../../schema/limits.ts";

/** Where a Markdown file's frontmatter and body are. Offsets are into the text that was split. */
export interface DocumentParts {
  /** The text between the delimiters. */
  block?: { text: string; offset: number };
  body: string;
  bodyOffset: number;
  /** What is wrong with the delimiters. */
  flaw?: "missing" | "late" | "unclosed" | "mistyped" | "not-yaml";
}

const MAX_PREAMBLE = 2048;

const LEADING_COMMENTS = /^(?:\s*<!--.*?-->)+/s;
/** Three dashes, or what a slip, a paste or a word processor makes of them. */
const OPENING = /^([ \t\ufeff\u200b]*)(-{3,}|[—–]-?)[ \t]*(\w*)[ \t]*\n/m;
const CLOSING = /^(?:-{3,}(?![-:])|(?:[—–]-?|\.\.\.(?!\s*^---))(?=[ \t]*$))[ \t]*\n?/m;
const INDENTED_CLOSING = /^[ \t]*-{3,}[ \t]*$\n?/m;
const UNOPENED = /^(?:name|description):.*\n(?:.+\n){0,100}?---/;
const EXACT = /^---[ \t]*\n?$/;

/** Finds the frontmatter, however its delimiters were mistyped, and does not parse it. `text` has `\n` line ends. */
export function splitDocument(text: string): DocumentParts {
  const opening = findOpening(text);
  if (!opening) return { body: text, bodyOffset: 0, flaw: "missing" };

  const { start, line, isIndented, language } = opening;
  const offset = start + line.length;
  const rest = text.slice(offset);
  const closing = CLOSING.exec(rest) ?? (isIndented ? INDENTED_CLOSING.exec(rest) : null);
  const isClosed = closing !== null && !runsIntoBody(rest.slice(0, closing.index));
  const end = isClosed ? closing.index : endOfKeys(rest);
  const bodyOffset = offset + end + (isClosed ? closing[0].length : 0);
  const around = { body: text.slice(bodyOffset), bodyOffset };
  if (language && !/^ya?ml$/i.test(language)) return { ...around, flaw: "not-yaml" };

  const block = { text: rest.slice(0, end), offset };
  if (!isClosed) return { ...around, block, flaw: "unclosed" };
  const isExact = EXACT.test(line) && EXACT.test(closing[0]) && (closing[0].endsWith("\n") || around.body === "");
  return { ...around, block, flaw: start > 0 ? "late" : isExact ? undefined : "mistyped" };
}

function findOpening(
  text: string,
): { start: number; line: string; isIndented?: boolean; language?: string } | undefined {
  if (text.startsWith("---\n")) return { start: 0, line: "---\n" };
  const comments = LEADING_COMMENTS.exec(text.slice(0, limits.frontmatterBytes))?.[0].length ?? 0;
  const head = text.slice(comments, comments + MAX_PREAMBLE);
  if (UNOPENED.test(head)) return { start: comments, line: "" };
  const match = OPENING.exec(head);
  if (!match) return undefined;

  // Dashes that are late or inexact are usually a rule, or part of an example.
  const [line, indent, dashes, language] = match;
  const [preamble, following] = [head.slice(0, match.index), head.slice(match.index + line.length)];
  const isPlain = indent === "" && dashes === "---" && preamble.trim() === "";
  const isExample = /```|~~~/.test(preamble.replace(/^\s*`{3,}\w*\n$/, ""));
  const opens = isPlain
    ? comments + match.index === 0 || /^[\w-]+:/m.test(following)
    : !isExample && /^ *(name|description):/.test(following);
  return opens ? { start: comments + match.index, line, isIndented: indent !== "", language } : undefined;
}

/** A heading and then prose: the dashes that seem to close the block are a rule in the body. */
function runsIntoBody(block: string): boolean {
  const heading = block.search(/^#{1,6} /m);
  const below = heading < 0 ? "" : block.slice(heading);
  return /^[\p{L}\d`*](?!.*:(\s|$))/mu.test(below) && !/^(name|description):/m.test(below);
}

/** Without a closing line, the keys end at the first blank line or heading. */
function endOfKeys(rest: string): number {
  const end = rest.search(/(?<=.\n)\n|^#{1,6} /m);
  return end < 0 ? rest.length : end;
}

/** Whether a block holds a mistyped closing line, or instructions, so that the dashes after it do not close it. */
export function endsEarlier(block: string): boolean {
  return CLOSING.test(block) || runsIntoBody(block);
}
