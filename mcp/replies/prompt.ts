import { excerpt } from "../../catalog/base/text.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { type Background, loadBackground } from "../../catalog/search/background/background.ts";
import { type SuggestOptions, suggestSkills } from "../../catalog/search/prompt/suggest.ts";
import type { Hit } from "../../catalog/search/search.ts";
import type { Recorder } from "../../catalog/usage/log.ts";
import { withKey } from "./keys.ts";
import { estimateTokensByWord } from "./token-budget.ts";

/** For the hits together. A hook adds them to the conversation at each prompt that they fit. */
const HIT_TOKENS = 145;
const MAX_DESCRIPTION = 220;
const MIN_DESCRIPTION = 20;

interface PromptOptions extends SuggestOptions {
  /** The agent's name for this server. With two catalogs, it has two tools called `load_skill`. */
  server?: string;
  record?: Recorder;
}

/** What `search_skills` answers to a user's message. It is empty when no skill fits. */
export async function promptReply(
  catalog: Catalog,
  prompt: string,
  { server, record, ...options }: PromptOptions = {},
): Promise<string> {
  const hits = await suggestSkills(catalog, prompt, options);
  // A prompt is the user's own words, so only the ids are recorded.
  if (hits.length > 0) record?.({ event: "suggestion", ids: hits.map(({ skill }) => skill.id) });
  return formatSuggestions(hits, server);
}

export async function formatSuggestions(hits: readonly Hit[], server = ""): Promise<string> {
  if (hits.length === 0) return "";
  const background = await loadBackground();
  const tool = /^[\w-]{1,64}$/.test(server) ? `load_skill on the server ${server}` : "load_skill";
  const heading = `These skills may fit the request. If one does, call ${tool} with its id and follow it.`;
  return [heading, ...hits.map((hit) => lineWithin(hit, HIT_TOKENS / hits.length, background))].join("\n");
}

function lineWithin({ skill, isStarted }: Hit, tokens: number, background: Background): string {
  const note = isStarted ? `(only if the user asks for it, and with the id "${withKey(skill.id)}") ` : "";
  for (let length = MAX_DESCRIPTION; ; ) {
    const line = `- ${skill.id}: ${note}${excerpt(skill.description, length)}`;
    if (length <= MIN_DESCRIPTION || estimateTokensByWord(line, background) <= tokens) return line;
    length = Math.floor(0.9 * length);
  }
}
