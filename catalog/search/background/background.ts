/** How common each term is in skills at large, in uses per million terms. A rare term is absent. */
export type Background = ReadonlyMap<string, number>;

let builtIn: Promise<Background> | undefined;

/** The built-in table, which lists the terms that have each count. Only commands that search load it. */
export function loadBackground(): Promise<Background> {
  builtIn ??= import("./word-counts.json", { with: { type: "json" } }).then(({ default: table }) => {
    const counts = new Map<string, number>();
    for (const [count, terms] of Object.entries(table)) {
      for (const term of terms.split(" ")) counts.set(term, Number(count));
    }
    return counts;
  });
  return builtIn;
}
