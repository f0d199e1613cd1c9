// Runs in the browser. Skills whose name matches a query come first, and then those whose text does.
import type { Directory } from "./directory.ts";
import { FACETS, type Filters, filterKey } from "./facets.ts";
import { DIRECTORY_FILE, fetchJson } from "./files.ts";
import { completionOf, hyphenated, joined, NAME_MATCHES, type NameMatch, Names } from "./names.ts";
import { loadPagefind, type Match } from "./pagefind-client.ts";
import { hasWrongLetter, isLikelyTypo } from "./spelling.ts";
import { type Correction, rank, WordSearch } from "./word-search.ts";

export interface Found {
  /** Best first, or in order of id when there are only filters. */
  matches: Match[];
  corrections: Correction[];
}

/** A match that lacks a word of the query, and scores less than this share of the best one, is noise. */
const MIN_SCORE_SHARE = 0.2;
/** A catalog has far fewer names than words, so a short name can be corrected where a short word cannot. */
const MIN_MISSPELT_NAME = 3;

export class Finder {
  readonly #directory: Directory;
  readonly #names: Names;
  readonly #words: WordSearch;
  /** Pagefind's page for each skill, by the skill's number. */
  readonly #pages: Match[];

  private constructor(directory: Directory, words: WordSearch, pages: Match[]) {
    this.#directory = directory;
    this.#names = new Names(directory);
    this.#words = words;
    this.#pages = pages;
  }

  static async load(root: URL): Promise<Finder> {
    const [directory, search] = await Promise.all([fetchJson<Directory>(DIRECTORY_FILE, root), loadPagefind(root)]);
    const pages = directory.ids.length > 0 ? await search(null, { sort: { number: "asc" } }) : [];
    if (pages.length !== directory.ids.length) throw new Error("The site was updated while its search was loading.");
    return new Finder(directory, new WordSearch(search, root), pages);
  }

  async find(query: string, filters: Filters): Promise<Found> {
    const allowed = this.#passing(filters);
    if (query === "" || allowed.size === 0) return { matches: [...allowed.values()], corrections: [] };

    const typedWords = await this.#words.lookUp(query);
    const isKnown = typedWords.every((word) => word.isKnown);
    const pageOf = ({ skillNumber }: NameMatch) => this.#pages[skillNumber] as Match;
    const candidates = this.#names.matching(query).filter((match) => allowed.has(pageOf(match).id));
    const isExact = candidates.some(({ kind }) => kind === "id" || kind === "name");
    const named = candidates.filter(
      ({ kind, name }) => kind !== "typo" || (!isExact && isMisspelt(query, name, isKnown)),
    );

    const scores = new Map(rank(typedWords).map(({ id, score }) => [id, score]));
    const scoreOf = (match: NameMatch) => scores.get(pageOf(match).id) ?? 0;
    named.sort((a, b) => NAME_MATCHES.indexOf(a.kind) - NAME_MATCHES.indexOf(b.kind) || scoreOf(b) - scoreOf(a));
    const correction = named[0] && correctionTo(named[0], query, isKnown);
    const words = correction && named[0]?.kind === "typo" ? await this.#words.lookUp(correction.meant) : typedWords;

    const first = new Map(named.map(pageOf).map((page) => [page.id, page]));
    const others = rank(words).filter(({ id }) => allowed.has(id) && !first.has(id));
    const minScore = MIN_SCORE_SHARE * (others[0]?.score ?? 0);
    return {
      matches: [...first.values(), ...others.filter(({ score, missingWords }) => score >= minScore || !missingWords)],
      corrections: correction ? [correction] : isExact ? [] : words.flatMap((word) => word.correction ?? []),
    };
  }

  /** The pages that pass every filter, by Pagefind's id for them. */
  #passing(filters: Filters): Map<string, Match> {
    const sets = FACETS.flatMap((facet) => {
      const wanted = filters[facet];
      if (wanted === undefined) return [];
      return new Set(this.#directory.filters[facet].find(([label]) => filterKey(label) === filterKey(wanted))?.[1]);
    });
    const pages = this.#pages.filter((_, skillNumber) => sets.every((set) => set.has(skillNumber)));
    return new Map(pages.map((page) => [page.id, page]));
  }
}

/** A word that the catalog has is taken as typed. Several such words may still be a name: "old-email", "cold-email". */
function isMisspelt(query: string, name: string, isKnown: boolean): boolean {
  const [typed, meant] = [joined(query), joined(name)];
  if (isKnown && (!hyphenated(query).includes("-") || hasWrongLetter(typed, meant))) return false;
  return isLikelyTypo(typed, meant, MIN_MISSPELT_NAME);
}

function correctionTo({ kind, name }: NameMatch, typed: string, isKnown: boolean): Correction | undefined {
  if (kind === "typo") return { typed, meant: name };
  const meant = completionOf(typed, name);
  return isKnown || joined(meant) === joined(typed) ? undefined : { typed, meant };
}
