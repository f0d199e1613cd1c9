import type { Filters } from "../search/facets.ts";
import { Finder } from "../search/finder.ts";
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
let current: Search | undefined;
let shown: Promise<void> | undefined;

interface Search {
  query: string;
  filters: Filters;
  rowCount: number;
}

/** Where the visitor was in the results. It is kept in the history, for when they come back. */
interface Place {
  rowCount: number;
  focusedRow: number;
  scrollY: number;
}

export function setUpResults(searchAgain: () => void): void {
  one("#more").addEventListener("click", showMore);
  one("#retry").addEventListener("click", () => (list.children.length > 0 ? showMore() : searchAgain()));
  // Safari on a phone never fires beforeunload.
  for (const event of ["click", "beforeunload"]) addEventListener(event, rememberPlace);
  addEventListener("online", () => one("#search-failed").hidden || one("#retry").click());
}

export function hideResults(): void {
  current = undefined;
  reveal(false);
}

export function showResultsFor(query: string, filters: Filters): void {
  if (request) request.href = blankRequest + encodeURIComponent([...query].slice(0, MAX_REQUEST_TITLE).join(""));
  if (everywhere) everywhere.search = String(new URLSearchParams({ q: query }));
  const place: Place | undefined = history.state?.place;
  const search = { query, filters, rowCount: place?.rowCount ?? BATCH };
  shown = show(search).then(() => {
    if (!place || current !== search) return;
    focusRow(place.focusedRow);
    scrollTo({ top: place.scrollY, behavior: "instant" });
  });
}

/** Waits for a search that is under way. */
export async function focusFirstResult(): Promise<void> {
  const search = current;
  await shown;
  if (search && current === search) focusRow(0);
}

const focusRow = (index: number) => list.children[index]?.querySelector("a")?.focus();
const focusedRow = () => [...list.children].findIndex((row) => row.contains(document.activeElement));

function rememberPlace(): void {
  if (!current) return;
  const place: Place = { rowCount: current.rowCount, focusedRow: focusedRow(), scrollY };
  history.replaceState({ ...history.state, place }, "");
}

/** Searches again for a longer list, so that no failure or second click can leave a gap in it. */
async function showMore(): Promise<void> {
  if (!current) return;
  const { length } = list.children;
  await show({ ...current, rowCount: length + BATCH });
  focusRow(length);
}

async function show(search: Search): Promise<void> {
  current = search;
  results.ariaBusy = "true";
  const outcome = await find(search).catch(() => {
    // The site may have been updated, so the next search starts afresh.
    finder = undefined;
  });
  if (current !== search) return;

  const { matches = [], corrections = [], rows = [] } = outcome ?? {};
  const focused = focusedRow();
  if (outcome || search.rowCount === BATCH) list.replaceChildren(...rows);
  focusRow(Math.min(focused, list.children.length - 1));
  const summary = outcome ? summaryOf(matches.length) : "Search could not load";
  const reading = corrections.map(({ typed, meant }) => `“${typed}” as “${meant}”`).join(", ");
  one("#results-count").textContent = summary;
  one("#correction").textContent = reading && `Read ${reading}.`;
  one("#search-failed").hidden = Boolean(outcome);
  one("#miss").hidden = !outcome || rows.length > 0;
  one("#more").hidden = rows.length === matches.length;
  reveal(true);
  announce(`${summary}. ${one("#correction").textContent}`);
}

async function find({ query, filters, rowCount }: Search) {
  finder ??= Finder.load(root);
  const found = await (await finder).find(query, filters);
  const pages = await Promise.all(found.matches.slice(0, rowCount).map((match) => match.data()));
  const words = [query, ...found.corrections.map(({ meant }) => meant)].join(" ");
  const rows = pages.map(({ meta }) => markQuery(rowOf(meta.title, meta.description ?? "", meta.note ?? ""), words));
  return { ...found, rows };
}

function summaryOf(count: number): string {
  return count === 0 ? "No skill matches" : `${count.toLocaleString("en")} ${count === 1 ? "skill" : "skills"}`;
}

function reveal(isShown: boolean): void {
  results.ariaBusy = "false";
  results.hidden = !isShown;
  one("#content").hidden = isShown;
}
