// Patterns written as in .gitignore.
import ignore, { type Ignore } from "ignore";
import { isWithin, joinPath, parentOf, pathBelow } from "./paths.ts";

/** A name that only a pattern for everything, such as `drafts/*`, can match. */
const ANY_NAME = "\ue000";

/**
 * The patterns of one file, which hold for the folder that it is in. A path that ends in `/` is a folder.
 * Names are compared with their accents composed, since macOS and git disagree on how to store one.
 */
export class PatternList {
  readonly folder: string;
  readonly patterns: readonly string[];
  #matcher: Ignore | undefined;

  constructor(folder: string, patterns: readonly string[]) {
    this.folder = folder.normalize();
    this.patterns = patterns;
  }

  /** True when the last matching pattern covers the path, false when it is a `!pattern`, and undefined when none matches. */
  test(written: string): boolean | undefined {
    const path = written.normalize();
    if (this.patterns.length === 0 || !isWithin(path, this.folder)) return undefined;
    const below = pathBelow(path, this.folder);
    if (below === "") return undefined;
    this.#matcher ??= ignore({ ignorecase: false, allowRelativePaths: true }).add(
      this.patterns.map((pattern) => pattern.normalize()),
    );
    const { ignored, unignored } = this.#matcher.test(below);
    return ignored || (unignored ? false : undefined);
  }

  /** Without the patterns that cover the whole of a folder below this list's own. */
  withoutPatternsFor(folder: string): PatternList {
    const anything = joinPath(folder, ANY_NAME);
    if (folder.normalize() === this.folder || !this.test(anything)) return this;
    const kept = this.patterns.filter((pattern) => !new PatternList(this.folder, [pattern]).test(anything));
    return new PatternList(this.folder, kept);
  }
}

export function parseIgnoreFile(folder: string, text: string): PatternList {
  return new PatternList(folder, text.split("\n"));
}

/** As git reads .gitignore files, outermost first: a deeper one overrules, but brings nothing back from an ignored folder. */
export function isIgnoredBy(lists: readonly PatternList[], path: string): boolean {
  const verdicts = lists.flatMap((list) => list.test(path) ?? []);
  if (verdicts.at(-1) || !verdicts.includes(true)) return verdicts.includes(true);
  const parent = parentOf(path.replace(/\/$/, ""));
  return parent !== "" && isIgnoredBy(lists, `${parent}/`);
}

/** git would match nothing with `./drafts` or `skills\old`, and here that would publish what was meant to be left out. */
export function withSlashes(pattern: string): string {
  return pattern.replace(/\\(?=[\w.])/g, "/").replace(/^(!?)\.\//, "$1/");
}

/** Tests paths against patterns from a config. */
export function matcherOf(patterns: readonly string[]): (path: string) => boolean {
  const list = new PatternList("", patterns.map(withSlashes));
  return (path) => list.test(path) ?? false;
}
