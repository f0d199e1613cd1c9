import { getOrAdd } from "../../base/collections.ts";
import { digestOf } from "../../base/digest.ts";
import { MAX_HITS } from "../../read/lint-rules/run-rules.ts";
import type { OpenFile } from "../../read/open-file.ts";
import { defineRule, type Rule } from "../rule.ts";
import { problemsIn, type View, viewsOf } from "./decodings.ts";
import { isQuotedExample, isWarnedAgainst, leadUpTo } from "./quoted-examples.ts";

/**
 * Something that a safety rule looks for, in any letter case. One pass over a file finds the words of all patterns, and
 * the patterns are tried only there. Their quantifiers are all bounded, so a scan is linear.
 */
interface Pattern {
  /** The plain words, separated by spaces, at which the pattern is tried. */
  at: string;
  before?: RegExp;
  after?: RegExp;
  /** A plain part of what must follow. One search for it spares a long pattern the work at many words. */
  needs?: RegExp;
  /** The pattern is itself a "do not", so that is no warning against it. */
  isNegative?: boolean;
  /** A last test, given the text from the word on. */
  accepts?(matched: string): boolean;
}

/** A warning that is raised wherever one of its patterns is. */
export interface PatternRule extends Omit<Rule, "severity" | "on" | "check"> {
  /** It never quotes the text, which may hold a secret. */
  message: string;
  hint: string;
  patterns: Pattern[];
  /** Whether the text around an offset only talks about the thing. */
  isMention?(text: string, offset: number): boolean;
  /** Whether it is the thing, but of a kind that only a team which makes the rule an error wants to hear of. */
  isHarmless?(text: string, offset: number): boolean;
  /** The words that have one cause wherever they are repeated. By default that is the whole line. */
  subjectAt?(text: string, offset: number): string | undefined;
}

/** `searches` remembers, for one text, what the last search for each pattern's `needs` found. */
type Matcher = (text: string, offset: number, searches: Map<RegExp, Search>) => boolean;

/** It answers for every word before `until`. */
interface Search {
  found: number;
  until: number;
}

const MAX_REACH = 500;
/** Later hits in a file are never harmless, so that harmless ones cannot fill the limit and hide another. */
const MAX_HARMLESS = 100;

/** A test of a guard quotes many commands that it must stop. They are one cause. */
const TEST_FILE = /(^|\/)(tests?\/|test_[^/]+$)|[._](test|spec)\.\w+$/;

type Match = { offset: number; isHarmless?: boolean };

type PatternsByWord = Map<string, { rule: PatternRule; pattern: Pattern; matches: Matcher }[]>;

/** Makes rules of the patterns among these. They share one pass over each file. */
export function withOneScan(rules: (Rule | PatternRule)[]): Rule[] {
  const patternsByWord: PatternsByWord = new Map();
  for (const rule of rules.filter((each) => "patterns" in each)) {
    for (const pattern of rule.patterns) {
      const entry = { rule, pattern, matches: matcherOf(pattern) };
      for (const word of pattern.at.split(" ")) getOrAdd(patternsByWord, word, () => []).push(entry);
    }
  }
  const finders = findersOf([...patternsByWord.keys()]);
  const scanViews = (file: OpenFile) =>
    new Map(file.once(viewsOf).map((view) => [view, scan(view.text, finders, patternsByWord)]));
  const rulesThatMatch = (file: OpenFile) => [...file.once(scanViews).values()].flatMap((found) => [...found.keys()]);

  return rules.map((rule) => {
    if (!("patterns" in rule)) return rule;
    const { patterns, isMention, isHarmless, subjectAt, message, hint, ...info } = rule;
    const hitsIn = (file: OpenFile, view: View) =>
      (file.once(scanViews).get(view)?.get(rule) ?? []).map((match) => {
        const subject = TEST_FILE.test(file.path)
          ? "tests"
          : (subjectAt?.(view.text, match.offset) ?? wholeLineAt(view.text, match.offset));
        return { ...match, message, hint, cause: subject && digestOf(Buffer.from(subject)) };
      });
    const check = (file: OpenFile) =>
      file.once(rulesThatMatch).includes(rule) ? problemsIn(file, (view) => hitsIn(file, view)) : [];
    return defineRule("file", { ...info, severity: "warning", check });
  });
}

/** Undefined for a line that is very long, or that goes on in the next. */
function wholeLineAt(text: string, offset: number): string | undefined {
  const [rest = ""] = text.slice(offset, offset + MAX_REACH).split("\n", 1);
  const line = (leadUpTo(text, offset) + rest).trim();
  return rest.length === MAX_REACH || /[\\|&,({]$/.test(line) ? undefined : line;
}

function matcherOf({ at, before, after, needs, accepts }: Pattern): Matcher {
  const needed = needs && new RegExp(needs.source, "i");
  let pattern: RegExp | undefined;
  return (text, offset, searches) => {
    if (needed && !isInReach(needed, text, offset, searches)) return false;
    // What follows is tried first: it usually fails at once, and looking behind is slow.
    pattern ??= new RegExp(
      `(?=((?:${alternatives(at.split(" "))})(?:${after?.source ?? ""})))(?<=${before?.source ?? ""})`,
      "iy",
    );
    pattern.lastIndex = offset;
    const matched = pattern.exec(text)?.[1];
    return matched !== undefined && (accepts?.(matched) ?? true);
  };
}

function isInReach(needed: RegExp, text: string, offset: number, searches: Map<RegExp, Search>): boolean {
  let search = searches.get(needed);
  if (!search || offset >= search.until) {
    const index = text.slice(offset, offset + 2 * MAX_REACH).search(needed);
    search =
      index < 0
        ? { found: Number.POSITIVE_INFINITY, until: offset + MAX_REACH }
        : { found: offset + index, until: offset + index + 1 };
    searches.set(needed, search);
  }
  return search.found <= offset + MAX_REACH;
}

/** For each rule, its first match on each line, and any harmless ones before that. */
function scan(text: string, finders: Finders, patternsByWord: PatternsByWord): Map<PatternRule, Match[]> {
  const byRule = new Map<PatternRule, Match[]>();
  const doneUntil = new Map<PatternRule, number>();
  const searches = new Map<RegExp, Search>();
  for (const { 0: word, index } of wordsIn(text, finders)) {
    for (const { rule, pattern, matches } of patternsByWord.get(word.toLowerCase()) ?? []) {
      if (index < (doneUntil.get(rule) ?? 0) || !matches(text, index, searches)) continue;
      const isMention = pattern.isNegative ? isQuotedExample : (rule.isMention ?? isWarnedAgainst);
      if (isMention(text, index)) continue;
      const found = getOrAdd(byRule, rule, () => []);
      const isHarmless = found.length < MAX_HARMLESS && rule.isHarmless?.(text, index);
      const isEnough = found.push({ offset: index, isHarmless }) === MAX_HITS;
      if (!isHarmless) doneUntil.set(rule, (!isEnough && text.indexOf("\n", index) + 1) || text.length);
    }
  }
  return byRule;
}

/** For words, and for marks such as `://`. One pattern for both takes half as long again. */
type Finders = [words: RegExp, marks: RegExp];

function findersOf(all: string[]): Finders {
  const isWord = (word: string) => /^[a-z]/.test(word);
  const words = new RegExp(`\\b(?:${alternatives(all.filter(isWord))})(?![a-z0-9])`, "gi");
  return [words, new RegExp(alternatives(all.filter((word) => !isWord(word))) || "(?!)", "gi")];
}

/** The matches of both, in order. */
function* wordsIn(text: string, [words, marks]: Finders): Generator<RegExpExecArray> {
  words.lastIndex = marks.lastIndex = 0;
  let mark = marks.exec(text);
  for (let word = words.exec(text); word; word = words.exec(text)) {
    for (; mark && mark.index < word.index; mark = marks.exec(text)) yield mark;
    yield word;
  }
  for (; mark; mark = marks.exec(text)) yield mark;
}

function alternatives(words: string[]): string {
  const longestFirst = words.toSorted((a, b) => b.length - a.length);
  return longestFirst.map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|");
}
