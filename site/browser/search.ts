import { labelKey } from "../../catalog/search/words.ts";
import type { Filters } from "../search/facets.ts";
import { all, one, root } from "./page.ts";
import { hideResults, setUpResults, showResultsFor } from "./results.ts";

const PAUSE_MS = 90;

const form = one<HTMLFormElement>("#search");
const input = one<HTMLInputElement>("[name=q]", form);
const selects = all<HTMLSelectElement>("select", form);
/** On the page of a topic or a pack, the filter that keeps the search within it. */
const fixedFilters = all<HTMLInputElement>("[type=hidden]", form);

let pause: ReturnType<typeof setTimeout> | undefined;
/** The query string that the page is showing. */
let shownState: string | undefined;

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
  addEventListener("keydown", onKey);
  addEventListener("popstate", readAddress);
  setUpResults(search);
  readAddress();
}

const valuesOf = (fields: { name: string; value: string }[]): Filters =>
  Object.fromEntries(fields.flatMap(({ name, value }) => (value ? [[name, value]] : [])));

function search(): void {
  const [query, chosen] = [input.value.trim(), valuesOf(selects)];
  if (query === "" && Object.keys(chosen).length === 0) hideResults();
  else showResultsFor(query, { ...chosen, ...valuesOf(fixedFilters) });
}

/** A search adds one entry to the history, so Back returns to the page as it was. Typing on updates that entry. */
function searchAndRecord(): void {
  clearTimeout(pause);
  const query = input.value.trim();
  const parameters = String(new URLSearchParams({ ...(query && { q: query }), ...valuesOf(selects) }));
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
  search();
}

/** On the 404 page, the skill that the address was meant for. */
function missingId(): string | undefined {
  if (!document.querySelector("#not-found")) return undefined;
  return /^skills\/(.+?)\/?(\/-\/.*)?$/.exec(location.pathname.slice(root.pathname.length))?.[1];
}

/** A value that the catalog no longer has still filters, so that an old link shows no results instead of all. */
function choose(select: HTMLSelectElement, value: string): void {
  const option = [...select.options].find((candidate) => labelKey(candidate.value) === labelKey(value));
  if (!option) select.add(new Option(value, value));
  select.value = option?.value ?? value;
}

function onKey(event: KeyboardEvent): void {
  const { key, target, ctrlKey, metaKey } = event;
  const stops = [input, ...all("#results:not([hidden]) li > a")];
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
