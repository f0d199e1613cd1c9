import { formatBytes, limits } from "../../schema/limits.ts";
import type { Skill } from "../../schema/manifest.ts";
import { UserError } from "../base/errors.ts";
import type { Catalog } from "../model/catalog.ts";
import { explainUnavailable } from "../model/resolve.ts";
import { type Filters, filterSkills } from "./filters.ts";
import { type Hit, type Ranking, rankHits } from "./ranking/hits.ts";
import type { RankOptions } from "./ranking/query.ts";

export type { Hit };

export const DEFAULT_LIMIT = 5;
export const MAX_LIMIT = 100;
const MAX_QUERIES = 40;
/** Across the queries of one request, so that a reply stays a size that hosts pass whole. */
const MAX_HITS = 200;

export interface SearchRequest extends Filters {
  query?: string;
  queries?: readonly string[];
  /** For each query. */
  limit?: number;
}

export interface SearchResult {
  /** Empty when the request has filters alone. */
  query: string;
  hits: Hit[];
  /** Skills that rank among this query's best, but are hits of another query of the request. */
  elsewhere: Skill[];
  /** Set when the hits share words with the query, but probably none is about it. */
  weak?: true;
}

export interface SearchAnswer {
  /** One for each query. None when the request has neither a query nor a filter. */
  results: SearchResult[];
  /** What the caller should know about how the request was read. Each is one line. */
  notes: string[];
}

export async function searchCatalog(catalog: Catalog, request: SearchRequest): Promise<SearchAnswer> {
  const queries = queriesOf(request);
  const passing = await filterSkills(catalog, request);
  const { limit, notes } = clampLimit(request.limit, queries.length);
  if (queries.length === 0) return passing ? listing([...passing], limit, notes) : { results: [], notes };

  const rankings: Ranking[] = [];
  for (const query of queries) {
    // Deep enough to fill this query's list after the others have taken their hits.
    const depth = limit * queries.length;
    const ranking = await rankHits(catalog, query, depth, { among: passing });
    rankings.push(ranking);
    notes.push(...notesOn(catalog, query, ranking));
  }
  return { results: assignHits(queries, rankings, limit), notes: [...new Set(notes)] };
}

/** The best skills for a prompt, best first, with each copy as an entry of its own. */
export async function rankSkills(
  catalog: Catalog,
  prompt: string,
  limit: number,
  options?: RankOptions,
): Promise<Skill[]> {
  const { hits } = await rankHits(catalog, prompt, limit, options);
  return hits.flatMap(({ skill, copies }) => [skill, ...copies]).slice(0, limit);
}

function queriesOf({ query = "", queries = [] }: SearchRequest): string[] {
  const given = [query, ...queries];
  if (given.reduce((bytes, text) => bytes + Buffer.byteLength(text), 0) > limits.queryBytes) {
    throw new UserError(
      `The query is over the limit of ${formatBytes(limits.queryBytes)}.`,
      "Say the task in fewer words.",
    );
  }
  // "*" is how agents ask for everything, which is to ask for nothing in particular.
  const distinct = [...new Set(given.map((text) => text.trim()))].filter((text) => text !== "" && text !== "*");
  if (distinct.length > MAX_QUERIES) {
    throw new UserError(
      `${distinct.length} queries are over the limit of ${MAX_QUERIES}.`,
      "Split them over several calls.",
    );
  }
  return distinct;
}

function clampLimit(asked: number | undefined, queries: number): { limit: number; notes: string[] } {
  const most = Math.min(MAX_LIMIT, Math.floor(MAX_HITS / queries));
  const limit = Math.min(most, Math.max(1, Math.floor(asked ?? DEFAULT_LIMIT) || 1));
  if (asked === undefined || asked === limit) return { limit, notes: [] };
  const range = most === MAX_LIMIT ? `1 to ${most}` : `1 to ${most} for ${queries} queries`;
  return { limit, notes: [`The limit ${asked} was clamped to ${limit}: its range is ${range}.`] };
}

function listing(skills: Skill[], limit: number, notes: string[]): SearchAnswer {
  const hits = skills.slice(0, limit).map((skill) => ({ skill, score: 0, copies: [] }));
  const more =
    skills.length > limit ? [`The first ${limit} of ${skills.length}, by id. Add a query to rank them.`] : [];
  return { results: [{ query: "", hits, elsewhere: [] }], notes: [...notes, ...more] };
}

/** A query that is the id of a skill that is not served gets the reason, and is not also called a typo. */
function notesOn(catalog: Catalog, query: string, { hits, corrections }: Ranking): string[] {
  const id = query.toLowerCase();
  const unavailable = catalog.manifest.unavailable.filter((entry) => entry.id === id && !entry.version);
  if (unavailable.length > 0 && !catalog.find(id)) return unavailable.map(explainUnavailable);
  return hits.length > 0 ? Array.from(corrections, ([typed, meant]) => `Read "${typed}" as "${meant}".`) : [];
}

/** Each skill goes to the query that ranks it highest: all first hits are assigned first, then all second hits. */
function assignHits(queries: readonly string[], rankings: readonly Ranking[], limit: number): SearchResult[] {
  const results = queries.map(
    (query, number): SearchResult => ({ query, hits: [], elsewhere: [], weak: rankings[number]?.isWeak || undefined }),
  );
  const taken = new Set<Skill>();
  for (let position = 0; position < limit * queries.length; position++) {
    results.forEach(({ hits, elsewhere }, number) => {
      const hit = rankings[number]?.hits[position];
      if (!hit || hits.length === limit) return;
      if (!taken.has(hit.skill)) {
        hits.push(hit);
        for (const skill of [hit.skill, ...hit.copies]) taken.add(skill);
      } else if (position < limit) elsewhere.push(hit.skill);
    });
  }
  return results;
}
