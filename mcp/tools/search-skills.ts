import * as z from "zod";
import type { SearchRequest, SearchResult } from "../../catalog/search/search.ts";
import type { UsageEvent } from "../../schema/usage-log.ts";
import { searchReply } from "../replies/search.ts";
import { defineTool, READ_ONLY } from "../tool.ts";

export const tool = defineTool({
  name: "search_skills",
  description:
    "Find skills: tested instructions for a task. Call before starting any task, then load_skill the best hit. " +
    "No query gives an overview.",
  input: z.object({
    query: z.string().optional().describe("The task, or keywords"),
    queries: z.array(z.string()).optional().describe("Several needs at once"),
    category: z.string().optional(),
    tag: z.string().optional(),
    author: z.string().optional(),
    limit: z.int().optional().describe("Default 5"),
  }),
  annotations: READ_ONLY,
  alwaysLoad: true,
  async call(request, { catalog, record }) {
    const { text, answer } = await searchReply(catalog, request);
    record(...answer.results.map((result) => eventOf(request, result)));
    return text;
  },
});

const MAX_HITS_RECORDED = 10;

function eventOf({ category, tag, author }: SearchRequest, { query, hits }: SearchResult): UsageEvent {
  if (hits.length === 0) return { event: "miss", query, category, tag, author };
  const ids = hits.slice(0, MAX_HITS_RECORDED).map(({ skill }) => skill.id);
  return { event: "search", query, category, tag, author, hits: ids };
}
