import { badgeOf } from "../content/badge.ts";
import { wordsOf } from "../search/words.ts";
import { create, one, root } from "./page.ts";

/** A row as components/lists/SkillRows.astro writes it. */
export function rowOf(id: string, description: string, note: string | Node): HTMLElement {
  const small = create("small", {});
  small.append(note);
  const row = create("li", {});
  row.append(
    create("span", { className: badgeOf(id) }),
    create("a", { href: `${root.pathname}skills/${id}/`, textContent: id }),
    create("p", { textContent: description }),
    small,
  );
  return row;
}

/** Picks out, in a row's description, the words that begin as the query's do. */
export function markQuery(row: HTMLElement, query: string): HTMLElement {
  const stems = wordsOf(query).flatMap((word) => (word.length > 1 ? word.replace(/(?<=.{4})(ing|e[ds]?|s)$/, "") : []));
  if (stems.length === 0) return row;
  const description = one("p", row);
  const parts = (description.textContent ?? "").split(new RegExp(`((?<![a-z])(?:${stems.join("|")})[a-z]*)`, "i"));
  description.replaceChildren(
    ...parts.map((text, index) => (index % 2 ? create("mark", { textContent: text }) : text)),
  );
  return row;
}
