/** How common each term is in skills at large, in uses per million terms. A rare term is absent. */
export type Background = ReadonlyMap<string, number>;

let builtIn: Promise<Background> | undefined;

/** The built-in table. Only commands that search or index load it. */
export function loadBackground(): Promise<Background> {
  builtIn ??= import("./word-counts.ts").then(({ WORD_COUNTS }) => parseBackground(WORD_COUNTS));
  return builtIn;
}

/** Each line is a count, a colon, and terms that have this count. */
export function parseBackground(table: string): Background {
  const counts = new Map<string, number>();
  for (const line of table.trim().split("\n")) {
    const [count, terms = ""] = line.split(": ");
    for (const term of terms.split(" ")) counts.set(term, Number(count));
  }
  return counts;
}
