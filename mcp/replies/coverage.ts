import type { Catalog } from "../../catalog/model/catalog.ts";
import { loadBackground } from "../../catalog/search/background/background.ts";
import { subjectsOf } from "../../catalog/search/topics/subjects.ts";
import { isOffered } from "../list/order.ts";
import { countWithin } from "./token-budget.ts";

/** With the orders before it, this keeps the server's instructions within 300 tokens. */
const COVERAGE_TOKENS = 220;
const MIN_SUBJECTS = 8;

/** One line on what the catalog holds: its ids while they all fit, and else its subjects. */
export async function coverageOf(catalog: Catalog): Promise<string> {
  const offered = catalog.skills.filter(isOffered);
  if (offered.length === 0) return "";
  const background = await loadBackground();
  const fitting = (items: string[]) => items.slice(0, countWithin(items, COVERAGE_TOKENS, background));

  const ids = offered.map(({ id }) => id);
  if (fitting(ids).length === ids.length) return `Skills: ${ids.join(", ")}.`;
  const subjects = await subjectsOf(catalog, offered);
  let shown = fitting(subjects);
  // A few long subjects must not crowd out the rest.
  if (shown.length < MIN_SUBJECTS) shown = fitting(subjects.toSorted((a, b) => a.length - b.length));
  return shown.length > 0 ? `Subjects include: ${shown.join(", ")}.` : "";
}
