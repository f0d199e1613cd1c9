import ignore from "ignore";

/** Tests paths against patterns written as in .gitignore. */
export function matcherOf(patterns: readonly string[]): (path: string) => boolean {
  if (patterns.length === 0) return () => false;
  // git would match nothing with `./drafts` or `skills\old`, and here that would publish what was meant to be left out.
  const asMeant = patterns.map((pattern) => pattern.replace(/\\(?=[\w.])/g, "/").replace(/^(!?)\.\//, "$1/"));
  const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(asMeant);
  return (path) => path !== "" && matcher.ignores(path);
}
