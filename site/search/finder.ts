// Runs in the browser. Skills whose name matches a query come first, and then those whose text does.
import { labelKey } from "../../catalog/search/words.ts";
import type { Directory } from "./directory.ts";
import { FACETS, type Filters } from "./facets.ts";
import { DIRECTORY_FILE, fetchJson } from "./files.ts";
import { completionOf, hyphenated, NAME_MATCHES, type NameMatch, Names } from "./names.ts";
import { loadPagefind, type Match, type PagefindSearch } from "./pagefind-client.ts";
import { type Correction, rank, type WordResult, WordSearch } from "./word-search.ts";

export interface Found {
  /** Best first, or in order of id when there are only filters. */
  matches: Match[];
  corrections: Correction[];
}

/** A match that lacks a word of the query, and scores less than this share of the best one, is noise. */
const MIN_SCORE_SHARE = 0.2;

export class Finder {
  readonly #directory: Directory;
  readonly #names: Names;
  readonly #words: WordSearch;
  /** Pagefind's page for each skill, by the skill's number. */
  readonly #pages: Match[];

  private constructor(directory: Directory, search: PagefindSearch, pages: Match[], root: URL) {
    this.#directory = directory;
    this.#names = new Names(directory);
    this.#words = new WordSearch(search, this.#names, root);
    this.#pages = pages;
  }

  static async load(root: URL): Promise<Finder> {
    const [directory, search] = await Promise.all([fetchJson<Directory>(DIRECTORY_FILE, root), loadPagefind(root)]);
    const pages = directory.ids.length > 0 ? await search(null, { sort: { number: "asc" } }) : [];
    if (pages.length !== directory.ids.length) throw new Error("The site was updated while its search was loading.");
    return new Finder(directory, search, pages, root);
  }

  async find(query: string, filters: Filters): Promise<Found> {
    const allowed = this.#passing(filters);
    if (query === "" || allowed.size === 0) return { matches: [...allowed.values()], corrections: [] };

    const typedWords = await this.#words.lookUp(query);
    const { named, correction } = await this.#findByName(query, typedWords, allowed);
    const words = correction && named.some(isMisspelt) ? await this.#words.lookUp(correction.meant) : typedWords;
    const first = new Map(named.map((match) => this.#pageOf(match)).map((page) => [page.id, page]));
    const others = rank(words).filter(({ id }) => allowed.has(id) && !first.has(id));
    const minScore = MIN_SCORE_SHARE * (others[0]?.score ?? 0);
    const wordCorrections = named.some(isExact) ? [] : words.flatMap((word) => word.correction ?? []);
    return {
      matches: [...first.values(), ...others.filter(({ score, missingWords }) => score >= minScore || !missingWords)],
      corrections: correction ? [correction] : wordCorrections,
    };
  }

  /** Best first. The correction says what the query was taken for, unless it is made of the catalog's own words. */
  async #findByName(query: string, words: WordResult[], allowed: Map<string, Match>) {
    const scores = new Map(rank(words).map(({ id, score }) => [id, score]));
    const scoreOf = (match: NameMatch) => scores.get(this.#pageOf(match).id) ?? 0;
    const candidates = this.#names
      .matching(query)
      .filter((match) => allowed.has(this.#pageOf(match).id))
      .sort((a, b) => NAME_MATCHES.indexOf(a.kind) - NAME_MATCHES.indexOf(b.kind) || scoreOf(b) - scoreOf(a));
    const [best] = candidates;
    const isWord = best && isMisspelt(best) && (await this.#words.isEnglish(query.toLowerCase()));
    if (!best || isExact(best) || best.kind === "first words" || isWord) {
      return { named: candidates.filter((match) => !isMisspelt(match)) };
    }

    if (!(await this.#words.areSpeltRight(words))) {
      const meant = isMisspelt(best) ? best.name : completionOf(query, best.name);
      return { named: candidates, correction: { typed: query, meant } };
    }
    // Several real words may still be a name that lacks a letter: "old-email".
    const named = candidates.filter(
      ({ kind }) => kind !== "typo" && (kind !== "missing letter" || hasSeveralWords(query)),
    );
    return { named, correction: named[0] && isMisspelt(named[0]) ? { typed: query, meant: named[0].name } : undefined };
  }

  #pageOf({ skillNumber }: NameMatch): Match {
    return this.#pages[skillNumber] as Match;
  }

  /** The pages that pass every filter, by Pagefind's id for them. */
  #passing(filters: Filters): Map<string, Match> {
    const sets = FACETS.flatMap((facet) => {
      const wanted = filters[facet];
      if (wanted === undefined) return [];
      return new Set(this.#directory.filters[facet].find(([label]) => labelKey(label) === labelKey(wanted))?.[1]);
    });
    const pages = this.#pages.filter((_, skillNumber) => sets.every((set) => set.has(skillNumber)));
    return new Map(pages.map((page) => [page.id, page]));
  }
}

const hasSeveralWords = (query: string) => hyphenated(query).includes("-");
const isExact = ({ kind }: NameMatch) => kind === "id" || kind === "name";
const isMisspelt = ({ kind }: NameMatch) => kind === "missing letter" || kind === "typo";
