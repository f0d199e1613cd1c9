import { buffer } from "node:stream/consumers";
import { Command } from "commander";
import { UsageError } from "../../../catalog/base/errors.ts";
import { decodeText } from "../../../catalog/base/text.ts";
import type { Catalog } from "../../../catalog/model/catalog.ts";
import { explainPrompt } from "../../../catalog/search/prompt/explain.ts";
import { suggestSkills } from "../../../catalog/search/prompt/suggest.ts";
import { DEFAULT_LIMIT, type Hit, MAX_LIMIT, type SearchRequest } from "../../../catalog/search/search.ts";
import { formatSuggestions } from "../../../mcp/replies/prompt.ts";
import { searchReply } from "../../../mcp/replies/search.ts";
import { explanationText } from "../explanation-text.ts";
import { formatOption, fromOption, refOption, wholeNumber } from "../options.ts";
import { type SourceFlags, warnOfUnavailable, withNamed } from "../sources.ts";
import { print, printJson } from "../terminal.ts";

type Flags = SourceFlags &
  SearchRequest & { prompt?: boolean; explain?: boolean; from?: string[]; format: "text" | "json" };

class SearchCommand extends Command {
  /** A message may start with a dash, as a list or a test log does. A space before it keeps it from being an option. */
  override parseOptions(args: string[]) {
    return super.parseOptions(
      args.map((arg, at) =>
        /^--(prompt|explain)$/.test(args[at - 1] ?? "") && /^-[^=\s]*\s/.test(arg) ? ` ${arg}` : arg,
      ),
    );
  }
}

export const command = new SearchCommand("search")
  .description("print what an agent gets from search_skills")
  .argument("[query...]", "the task, or keywords; with none, an overview of the catalog")
  .option("--prompt", "take the words, or else stdin, as a user's message, and print nothing when no skill fits")
  .option("--explain", "take them as a user's message, and say why each close skill is or is not suggested")
  .addOption(fromOption())
  .option("--category <category>", "only skills of this category or topic")
  .option("--tag <tag>", "only skills with this tag")
  .option("--author <author>", "only skills by this author")
  .option("--limit <count>", `how many hits, from 1 to ${MAX_LIMIT} (default: ${DEFAULT_LIMIT})`, wholeNumber)
  .addOption(formatOption("text", "json"))
  .addOption(refOption())
  .action(async (words: string[], flags: Flags) => {
    const { category, tag, author, limit, prompt, explain } = flags;
    const isOnStdin = (prompt || explain) && words.length === 0;
    const query = isOnStdin ? await readPrompt(explain ? "--explain" : "--prompt") : words.join(" ");
    const request = { query, category, tag, author, limit };
    await withNamed(flags.from, flags, async (catalog) => {
      warnOfUnavailable(catalog);
      if (explain) {
        const explanation = await explainPrompt(catalog, query, request);
        return flags.format === "json" ? printJson(explanation) : print(explanationText(explanation));
      }
      const { text, hits, ...rest } = await (prompt ? answerPrompt : answerQuery)(catalog, request);
      if (flags.format === "json") printJson({ hits: hits.map(asJson), ...rest });
      else if (text) print(text);
    });
  });

async function readPrompt(flag: string): Promise<string> {
  if (process.stdin.isTTY) throw new UsageError(`${flag} needs a message.`, "Give it as an argument, or on stdin.");
  return decodeText(await buffer(process.stdin));
}

async function answerPrompt(catalog: Catalog, { query = "", ...filters }: SearchRequest) {
  const hits = (await suggestSkills(catalog, query, { filters })).slice(0, filters.limit);
  return { text: await formatSuggestions(hits), hits, notes: [] };
}

async function answerQuery(catalog: Catalog, request: SearchRequest) {
  const { text, answer } = await searchReply(catalog, request);
  const [result] = answer.results;
  return { text, hits: result?.hits ?? [], notes: answer.notes, weak: result?.weak };
}

function asJson({ skill, score, copies }: Hit) {
  const { id, description, version, manualOnly, deprecated } = skill;
  return {
    id,
    score: Number(score.toFixed(3)),
    description,
    version: version ?? null,
    manualOnly,
    deprecated,
    copies: copies.map((copy) => copy.id),
  };
}
