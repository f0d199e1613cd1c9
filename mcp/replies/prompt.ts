import { excerpt } from "../../catalog/base/text.ts";
import type { InstalledCopy } from "../../catalog/install/connected/find-installed.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { type Background, loadBackground } from "../../catalog/search/background/background.ts";
import { type SuggestOptions, suggestSkills } from "../../catalog/search/prompt/suggest.ts";
import type { Hit } from "../../catalog/search/search.ts";
import type { SourceSpec } from "../../catalog/sources/source.ts";
import type { Recorder } from "../../catalog/usage/log.ts";
import { howToStart, installedFor } from "../installed.ts";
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
  /** The agent on this machine whose installed copies the reply points to, and what the catalog was opened from. */
  agent?: string;
  sources?: readonly SourceSpec[];
  /** Gets the ids of the manual-only skills that this prompt starts. */
  started?: Set<string>;
}

/** What `search_skills` answers to a user's message. It is empty when no skill fits. */
export async function promptReply(
  catalog: Catalog,
  prompt: string,
  { server, record, agent, sources, started, ...options }: PromptOptions = {},
): Promise<string> {
  started?.clear();
  const hits = await suggestSkills(catalog, prompt, options);
  if (hits.length === 0) return "";
  const installed = await installedFor(agent, catalog, sources);
  // The agent has loaded such a skill itself.
  const command = /^\s*[/$]([\w:-]+)/.exec(prompt)?.[1];
  if ([...installed.values()].some(({ name }) => command === name || command === name.split(":").at(-1))) return "";

  // The log never sees an installed skill being loaded, so such a one would always seem to be passed over.
  const served = hits.filter(({ skill }) => !installed.has(skill.id));
  if (served.length > 0) record?.({ event: "suggestion", ids: served.map(({ skill }) => skill.id) });
  for (const { skill, isStarted } of served) if (isStarted) started?.add(skill.id);
  return formatSuggestions(hits, server, (hit) => noteFor(hit, installed.get(hit.skill.id), agent));
}

/** How to get at a skill, where its plain id is not the way. */
function noteFor({ skill, isStarted }: Hit, copy?: InstalledCopy, agent?: string): string {
  if (!copy) return isStarted ? `(only if the user asks for it, and with the id "${withKey(skill.id)}") ` : "";
  return `(installed: ${agent === "claude" ? howToStart(skill, copy) : `read ${copy.file}`} instead) `;
}

export async function formatSuggestions(hits: readonly Hit[], server = "", noteOf = (hit: Hit) => noteFor(hit)) {
  if (hits.length === 0) return "";
  const background = await loadBackground();
  const tool = /^[\w-]{1,64}$/.test(server) ? `load_skill on the server ${server}` : "load_skill";
  const heading = `These skills may fit the request. If one does, call ${tool} with its id and follow it.`;
  const lines = hits.map((hit) => lineWithin(hit, noteOf(hit), HIT_TOKENS / hits.length, background));
  return [heading, ...lines].join("\n");
}

function lineWithin({ skill }: Hit, note: string, tokens: number, background: Background): string {
  for (let length = MAX_DESCRIPTION; ; ) {
    const description = excerpt(skill.description, length);
    if (length <= MIN_DESCRIPTION || estimateTokensByWord(`- ${skill.id}: ${description}`, background) <= tokens)
      return `- ${skill.id}: ${note}${description}`;
    length = Math.floor(0.9 * length);
  }
}
