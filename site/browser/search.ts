import { type Filters, Finder, type Match } from "../search/finder.ts";
import { all, announce, one, root } from "./page.ts";
import { markQuery, rowOf } from "./rows.ts";

const PAUSE_MS = 90;
const BATCH = 15;

const form = one<HTMLFormElement>("#search");
const input = one<HTMLInputElement>("input", form);
const selects = all<HTMLSelectElement>("select", form);
const results = one("#results");
const list = one("ul", results);
const request = document.querySelector<HTMLAnchorElement>("#request");
const blankRequest = request?.href;

let finder: Promise<Finder> | undefined;
let unshown: Match[] = [];
/** Counts searches, so that a slow one never overwrites a later one. */
let latest = 0;

export function setUpSearch(): void {
  let pause: ReturnType<typeof setTimeout>;
  form.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(search, PAUSE_MS);
  });
  form.addEventListener("submit", (event) => {
    // The small box goes on to the home page, which has the filters.
    if (!form.closest(".full")) return;
    event.preventDefault();
    search();
  });
  one("#more").addEventListener("click", showMore);
  addEventListener("keydown", onKey);

  const state = new URLSearchParams(location.search);
  input.value = state.get("q") ?? missingName() ?? "";
  for (const select of selects) choose(select, state.get(select.name) ?? "");
  if (input.value || selects.some(({ value }) => value)) search();
}

/** On the 404 page, the skill that the address was meant for. */
function missingName(): string | undefined {
  if (!document.querySelector("#not-found")) return undefined;
  return /^skills\/(.+?)\/?(\/-\/.*)?$/.exec(location.pathname.slice(root.pathname.length))?.[1];
}

/** A value that the catalog no longer has still filters, so that an old link shows a miss. */
function choose(select: HTMLSelectElement, value: string): void {
  if (![...select.options].some((option) => option.value === value)) select.add(new Option(value, value));
  select.value = value;
}

async function search(): Promise<void> {
  const turn = ++latest;
  const query = input.value.trim();
  const filters: Filters = Object.fromEntries(selects.flatMap(({ name, value }) => (value ? [[name, value]] : [])));
  const state = String(new URLSearchParams({ ...(query && { q: query }), ...filters }));
  history.replaceState(null, "", location.pathname + (state && `?${state}`));
  if (!state) return showResults(false);
  results.ariaBusy = "true";
  try {
    finder ??= Finder.load(root);
    const matches = await (await finder).find(query, filters);
    const rows = await rowsOf(matches.slice(0, BATCH));
    if (turn !== latest) return;
    if (request) request.href = blankRequest + encodeURIComponent([...query].slice(0, 200).join(""));
    const count = matches.length.toLocaleString("en");
    report(matches.length === 0 ? "No skill matches" : `${count} ${matches.length === 1 ? "skill" : "skills"}`, rows);
    keep(matches.slice(BATCH));
  } catch {
    finder = undefined;
    if (turn === latest) report("Search could not be loaded. Reload the page to try again", []);
  }
}

function report(summary: string, rows: HTMLElement[]): void {
  one("#results-count").textContent = summary;
  list.replaceChildren(...rows);
  one("#miss").hidden = rows.length > 0;
  keep([]);
  showResults(true);
  announce(summary);
}

function showResults(isShown: boolean): void {
  results.ariaBusy = "false";
  results.hidden = !isShown;
  one("#content").hidden = isShown;
}

function keep(matches: Match[]): void {
  unshown = matches;
  one("#more").hidden = matches.length === 0;
}

async function showMore(): Promise<void> {
  const [turn, batch] = [latest, unshown.slice(0, BATCH)];
  keep(unshown.slice(BATCH));
  const rows = await rowsOf(batch);
  if (turn !== latest) return;
  list.append(...rows);
  rows[0]?.querySelector("a")?.focus();
}

async function rowsOf(matches: Match[]): Promise<HTMLElement[]> {
  const pages = await Promise.all(matches.map((match) => match.data()));
  return pages.map(({ meta }) => markQuery(rowOf(meta.title, meta.description ?? "", meta.note ?? ""), input.value));
}

function onKey(event: KeyboardEvent): void {
  const { key, target, ctrlKey, metaKey } = event;
  const stops = [input, ...(results.hidden ? [] : all("a", list))];
  const index = stops.indexOf(target as HTMLElement);
  let next: HTMLElement | undefined;
  if (key === "/" && target !== input && !ctrlKey && !metaKey) next = input;
  if (index >= 0 && key === "ArrowDown") next = stops[index + 1];
  if (index > 0 && key === "ArrowUp") next = stops[index - 1];
  if (index > 0 && key === "Escape") next = input;
  if (!next || event.isComposing) return;
  event.preventDefault();
  next.focus();
  if (key === "/") input.select();
}
