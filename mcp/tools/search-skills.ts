import * as z from "zod";
import type { SearchRequest, SearchResult } from "../../catalog/search/search.ts";
import type { UsageEvent } from "../../schema/usage-log.ts";
import { isEmpty } from "../fillers.ts";
import { promptReply } from "../replies/prompt.ts";
import { searchReply } from "../replies/search.ts";
import { defineTool, READ_ONLY } from "../tool.ts";

export const tool = defineTool({
  name: "search_skills",
  description:
    "Find skills: tested instructions for a task. Call before a task when unsure which skill fits, " +
    "then load_skill the best hit. No query gives an overview.",
  input: z.object({
    query: z.string().optional().describe("The task, or keywords"),
    queries: z.array(z.string()).optional().describe("Several needs at once"),
    prompt: z.string().optional().describe("For hooks: the user's raw message"),
    session: z.string().optional().describe("For hooks"),
    server: z.string().optional().describe("For hooks"),
    category: z.string().optional(),
    tag: z.string().optional(),
    author: z.string().optional(),
    limit: z.int().optional().describe("Default 5"),
  }),
  annotations: READ_ONLY,
  alwaysLoad: true,
  // A hook runs before each of the user's prompts, and an error would be shown to them each time.
  failsSilently: ({ prompt, query, queries }) => !isEmpty(prompt) && isEmpty(query) && isEmpty(queries),
  async call({ prompt, session, server, ...request }, context) {
    const { catalog, record, sessionOf, agent, started } = context;
    const { sources } = context.options;
    if (prompt !== undefined && !request.query && !request.queries?.length) {
      const options = { filters: request, server, record, agent, sources, started, session: sessionOf(session) };
      return (await promptReply(catalog, prompt, options)) || [];
    }
    const { text, answer } = await searchReply(catalog, request);
    record(...answer.results.map((result) => eventOf(request, result)));
    return text;
  },
});

const MAX_HITS_RECORDED = 10;

function eventOf({ category, tag, author }: SearchRequest, { query, hits, elsewhere, weak }: SearchResult): UsageEvent {
  if (hits.length + elsewhere.length === 0) return { event: "miss", query, category, tag, author };
  const ids = hits.slice(0, MAX_HITS_RECORDED).map(({ skill }) => skill.id);
  return { event: weak ? "miss" : "search", query, category, tag, author, hits: ids };
}
