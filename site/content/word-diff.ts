import { diffArrays } from "diff";

export interface DiffLine {
  kind: "added" | "removed" | "same";
  /** In the older file for a removed line, and otherwise in the newer. */
  number: number;
  /** Runs of text. A marked one is what changed within a line that was rewritten. */
  parts: { text: string; marked?: boolean }[];
}

/** Finding the differences takes time in proportion to the square of their number. */
const MAX_EDITS = 1000;
/** A line that keeps less than this share of its letters is new, and marks would only clutter it. */
const MIN_KEPT = 0.25;
/** Chinese and Japanese have no spaces, so each of their characters counts as a word. */
const WORD = /(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}_])+(?:\.\d+)*|\S/gu;

interface Word {
  text: string;
  start: number;
  isChanged?: boolean;
}

const textOf = ({ parts }: DiffLine) => parts.map(({ text }) => text).join("");

/**
 * Marks the words that differ between some removed lines and the lines that replace them. The lines are compared
 * together, so a paragraph that was wrapped anew shows only its changed words.
 */
export function markChangedWords(removed: DiffLine[], added: DiffLine[]): void {
  if (removed.length === 0 || added.length === 0) return;
  const wordsOf = (line: DiffLine) =>
    Array.from(textOf(line).matchAll(WORD), ({ 0: text, index }): Word => ({ text, start: index }));
  const words = new Map([...removed, ...added].map((line) => [line, wordsOf(line)]));
  const [before = [], after = []] = [removed, added].map((lines) => lines.flatMap((line) => words.get(line) ?? []));
  const runs = diffArrays(before, after, { maxEditLength: MAX_EDITS, comparator: (a, b) => a.text === b.text });
  if (runs) {
    for (const run of runs) for (const word of run.value) word.isChanged = run.added || run.removed;
    for (const [line, inLine] of words) markLine(line, inLine);
  } else if (removed.length === added.length && removed.length > 1) {
    for (const [index, line] of removed.entries()) markChangedWords([line], added.slice(index, index + 1));
  }
}

function markLine(line: DiffLine, words: Word[]): void {
  const lengthOf = (some: Word[]) => some.reduce((sum, { text }) => sum + text.length, 0);
  if (lengthOf(words.filter(({ isChanged }) => !isChanged)) < MIN_KEPT * lengthOf(words)) return;
  const text = textOf(line);
  // The offsets at which a mark starts or ends. One mark covers neighbouring words and the spaces between them.
  const edges = words.flatMap(({ text: word, start, isChanged }, index) => [
    ...(isChanged && !words[index - 1]?.isChanged ? [start] : []),
    ...(isChanged && !words[index + 1]?.isChanged ? [start + word.length] : []),
  ]);
  line.parts = [0, ...edges].map((start, index) => ({
    text: text.slice(start, edges[index]),
    marked: index % 2 === 1,
  }));
}
