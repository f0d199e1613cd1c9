import type { Filters } from "../search/facets.ts";
import { Finder, type Found } from "../search/finder.ts";
import type { Match } from "../search/pagefind-client.ts";
import { announce, one, root } from "./page.ts";
import { markQuery, rowOf } from "./rows.ts";

const BATCH = 15;
const MAX_REQUEST_TITLE = 200;

const results = one("#results");
const list = one("ul", results);
const request = document.querySelector<HTMLAnchorElement>("#request");
const blankRequest = request?.href;
const everywhere = document.querySelector<HTMLAnchorElement>("#search-everywhere");

let finder: Promise<Finder> | undefined;
/** The newest search. An older one that finishes later sees that it is no longer this, and shows nothing. */
let current: { query: string; filters: Filters; rowCount: number } | undefined;

export function setUpResults(searchAgain: () => void): void {
  one("#more").addEventListener("click", showMore);
  one("#retry").addEventListener("click", () => (list.children.length > 0 ? showMore() : searchAgain()));
  addEventListener("online", () => one("#search-failed").hidden || one("#retry").click());
}

export function hideResults(): void {
  current = undefined;
  reveal(false);
}

export function showResultsFor(query: string, filters: Filters): Promise<void> {
  if (request) request.href = blankRequest + encodeURIComponent([...query].slice(0, MAX_REQUEST_TITLE).join(""));
  if (everywhere) everywhere.search = String(new URLSearchParams({ q: query }));
  return show({ query, filters, rowCount: BATCH });
}

/** Searches again for a longer list, so that no failure or second click can leave a gap in it. */
async function showMore(): Promise<void> {
  if (!current) return;
  const shown = list.children.length;
  await show({ ...current, rowCount: shown + BATCH });
  list.children[shown]?.querySelector("a")?.focus();
}

async function show(search: NonNullable<typeof current>): Promise<void> {
  current = search;
  results.ariaBusy = "true";
  const outcome = await find(search).catch(() => {
    // The site may have been updated, so the next search starts afresh.
    finder = undefined;
  });
  if (current !== search) return;

  const { matches = [], corrections = [], rows = [] } = outcome ?? {};
  if (outcome || search.rowCount === BATCH) list.replaceChildren(...rows);
  const summary = outcome ? countOf(matches) : "Search could not load";
  const reading = corrections.map(({ typed, meant }) => `“${typed}” as “${meant}”`).join(", ");
  one("#results-count").textContent = summary;
  one("#correction").textContent = reading && `Read ${reading}.`;
  one("#search-failed").hidden = Boolean(outcome);
  one("#miss").hidden = !outcome || rows.length > 0;
  one("#more").hidden = rows.length === matches.length;
  reveal(true);
  announce(`${summary}. ${one("#correction").textContent}`);
}

async function find({
  query,
  filters,
  rowCount,
}: NonNullable<typeof current>): Promise<Found & { rows: HTMLElement[] }> {
  finder ??= Finder.load(root);
  const found = await (await finder).find(query, filters);
  const pages = await Promise.all(found.matches.slice(0, rowCount).map((match) => match.data()));
  const words = [query, ...found.corrections.map(({ meant }) => meant)].join(" ");
  const rows = pages.map(({ meta }) => markQuery(rowOf(meta.title, meta.description ?? "", meta.note ?? ""), words));
  return { ...found, rows };
}

function countOf({ length }: Match[]): string {
  return length === 0 ? "No skill matches" : `${length.toLocaleString("en")} ${length === 1 ? "skill" : "skills"}`;
}

function reveal(isShown: boolean): void {
  results.ariaBusy = "false";
  results.hidden = !isShown;
  one("#content").hidden = isShown;
}
