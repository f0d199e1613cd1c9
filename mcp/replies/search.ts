import { counted, excerpt } from "../../catalog/base/text.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import {
  type Hit,
  type SearchAnswer,
  type SearchRequest,
  type SearchResult,
  searchCatalog,
} from "../../catalog/search/search.ts";
import type { Skill } from "../../schema/manifest.ts";
import { coverageOf } from "./coverage.ts";
import { loadingMarksOf, overview } from "./overview.ts";
import { jsonBytes, REPLY_BYTES } from "./pages.ts";
import { listWithin } from "./token-budget.ts";

const DESCRIPTION_LENGTH = 220;
const MIN_DESCRIPTION = 20;
const HEADING_LENGTH = 60;
const ID_LIST_TOKENS = 80;

/** What `search_skills` and the `search` command print. Hits, and no other lines, start with "- ". */
export async function searchReply(catalog: Catalog, request: SearchRequest) {
  const answer = await searchCatalog(catalog, request);
  if (answer.results.length === 0) return { text: [await overview(catalog), ...answer.notes].join("\n"), answer };
  return { text: fitted(answer, await closingOf(catalog, request, answer)), answer };
}

async function closingOf(catalog: Catalog, request: SearchRequest, { results }: SearchAnswer): Promise<string> {
  const found = results.filter(({ hits }) => hits.length > 0);
  if (found.length === 0) return nothingFound(catalog, request);
  if (found.some(({ weak }) => !weak)) return "If one fits, call load_skill with its id.";
  return "These are weak matches. Call load_skill only if one clearly fits; else try other words, or go on without.";
}

/** To be passed whole, a reply gives up first the ends of its descriptions, and then its last hits. */
function fitted({ results, notes }: SearchAnswer, closing: string): string {
  const most = Math.max(...results.map(({ hits }) => hits.length));
  let [descriptionLength, shown] = [DESCRIPTION_LENGTH, most];
  for (;;) {
    const lines = results.flatMap((result) => [
      ...(results.length > 1 ? [`## ${excerpt(result.query, HEADING_LENGTH)}`] : []),
      ...result.hits.slice(0, shown).map((hit) => lineOf(hit, descriptionLength)),
      ...(results.length > 1 ? footnoteOf(result) : []),
    ]);
    const cut = shown < most ? [`Only ${counted(shown, "hit")} for each query fit: send fewer queries for more.`] : [];
    const text = [...lines, ...notes, ...cut, closing].join("\n");
    if (jsonBytes(text) <= REPLY_BYTES) return text;
    if (descriptionLength >= MIN_DESCRIPTION) descriptionLength = Math.floor(0.8 * descriptionLength);
    else if (shown > 1) shown--;
    else return text;
  }
}

function footnoteOf({ hits, elsewhere, weak }: SearchResult): string[] {
  if (hits.length + elsewhere.length === 0) return ["No match."];
  return [
    ...(elsewhere.length > 0 ? [`See also, under another heading: ${idsOf(elsewhere)}`] : []),
    ...(weak ? ["Weak matches."] : []),
  ];
}

function idsOf(skills: readonly Skill[]): string {
  const ids = skills.map(({ id }) => id);
  return listWithin(ids, ID_LIST_TOKENS);
}

function lineOf({ skill, copies }: Hit, descriptionLength: number): string {
  const { id, deprecated, description } = skill;
  const parts = [
    `- ${id}:`,
    deprecated && (deprecated.successor ? `(deprecated: use ${deprecated.successor})` : "(deprecated)"),
    ...loadingMarksOf(skill),
    descriptionLength >= MIN_DESCRIPTION ? excerpt(description, descriptionLength) : "…",
    copies.length > 0 && `(copies: ${idsOf(copies)})`,
  ];
  return parts.filter(Boolean).join(" ");
}

async function nothingFound(catalog: Catalog, { category, tag, author }: SearchRequest): Promise<string> {
  const problem =
    category || tag || author
      ? "No match with these filters. Try fewer filters or other words."
      : `No match among ${counted(catalog.skills.length, "skill")}. Try other words, or go on without a skill.`;
  return `${problem}\n${await coverageOf(catalog)}`;
}
