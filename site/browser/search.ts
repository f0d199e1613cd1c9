import { labelKey } from "../../catalog/search/words.ts";
import { FACETS, type Filters } from "../search/facets.ts";
import { all, one, root } from "./page.ts";
import { focusFirstResult, hideResults, setUpResults, showResultsFor } from "./results.ts";

const PAUSE_MS = 90;
/** Typing in a filter chooses a value, such as "CI/CD". */
const TAKES_TEXT = "select, [type=search]";

const form = one<HTMLFormElement>("#search");
const input = one<HTMLInputElement>("[name=q]", form);
const selects = all<HTMLSelectElement>("select", form);
/** On the page of a topic or a pack, the filter that keeps the search within it. */
const fixedFilters = all<HTMLInputElement>("[type=hidden]", form);

let pause: ReturnType<typeof setTimeout> | undefined;
/** The query string that the page is showing. */
let shownState: string | undefined;
/** Filters in the address that the page has no field for. They still hold, so that an old link does not show all. */
let otherFilters: Filters = {};

export function setUpSearch(): void {
  form.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(searchAndRecord, PAUSE_MS);
  });
  form.addEventListener("submit", (event) => {
    // The small box goes on to the home page, which has the filters.
    if (!form.closest(".full")) return;
    event.preventDefault();
    searchAndRecord();
  });
  one("#clear-filters").addEventListener("click", clearFilters);
  addEventListener("keydown", onKey);
  addEventListener("popstate", readAddress);
  setUpResults(search);
  readAddress();
}

const valuesOf = (fields: { name: string; value: string }[]): Filters =>
  Object.fromEntries(fields.flatMap(({ name, value }) => (value ? [[name, value]] : [])));

const chosenFilters = (): Filters => ({ ...otherFilters, ...valuesOf(selects) });

function search(): void {
  const [query, chosen] = [input.value.trim(), chosenFilters()];
  const labels = Object.entries(chosen).map(([facet, value]) => `${facet} “${value}”`);
  one("#filtered").hidden = labels.length === 0;
  one("#filtered span").textContent = `With ${labels.join(" and ")}.`;
  if (query === "" && labels.length === 0) hideResults();
  else showResultsFor(query, { ...chosen, ...valuesOf(fixedFilters) });
}

function clearFilters(): void {
  otherFilters = {};
  for (const select of selects) select.value = "";
  input.focus();
  searchAndRecord();
}

/** A search adds one entry to the history, so Back returns to the page as it was. Typing on updates that entry. */
function searchAndRecord(): void {
  clearTimeout(pause);
  pause = undefined;
  const query = input.value.trim();
  const parameters = String(new URLSearchParams({ ...(query && { q: query }), ...chosenFilters() }));
  const state = parameters && `?${parameters}`;
  if (state !== location.search) {
    const isSearchEntry = history.state?.isSearch || location.search !== "";
    history[isSearchEntry ? "replaceState" : "pushState"]({ isSearch: true }, "", location.pathname + state);
  }
  shownState = state;
  search();
}

function readAddress(): void {
  // Following a link within the page also fires popstate.
  if (location.search === shownState) return;
  shownState = location.search;
  clearTimeout(pause);
  const state = new URLSearchParams(location.search);
  input.value = state.get("q") ?? missingId() ?? "";
  for (const select of selects) choose(select, state.get(select.name) ?? "");
  const others = FACETS.filter((name) => !form.elements.namedItem(name));
  otherFilters = valuesOf(others.map((name) => ({ name, value: state.get(name) ?? "" })));
  search();
}

/** On the 404 page, the skill that the address was meant for. */
function missingId(): string | undefined {
  if (!document.querySelector("#not-found")) return undefined;
  return /^skills\/(.+?)\/?(\/-\/.*)?$/.exec(location.pathname.slice(root.pathname.length))?.[1];
}

/** A value that the catalog no longer has is added. */
function choose(select: HTMLSelectElement, value: string): void {
  const option = [...select.options].find((candidate) => labelKey(candidate.value) === labelKey(value));
  if (!option) select.add(new Option(value, value));
  select.value = option?.value ?? value;
}

function onKey(event: KeyboardEvent): void {
  const { key, target, ctrlKey, metaKey } = event;
  if (target === input && key === "ArrowDown" && !event.isComposing) {
    event.preventDefault();
    if (pause) searchAndRecord();
    return void focusFirstResult();
  }
  const stops = [input, ...all("#results:not([hidden]) li > a")];
  const index = stops.indexOf(target as HTMLElement);
  let next: HTMLElement | undefined;
  if (key === "/" && !(target as Element).matches?.(TAKES_TEXT) && !ctrlKey && !metaKey) next = input;
  if (index > 0 && key === "ArrowDown") next = stops[index + 1];
  if (index > 0 && key === "ArrowUp") next = stops[index - 1];
  if (index > 0 && key === "Escape") next = input;
  if (!next || event.isComposing) return;
  event.preventDefault();
  next.focus();
  if (key === "/") input.select();
}
