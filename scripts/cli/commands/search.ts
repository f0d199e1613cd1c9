import { Command } from "commander";
import { DEFAULT_LIMIT, type Hit, MAX_LIMIT, type SearchRequest } from "../../../catalog/search/search.ts";
import { type SearchReply, searchReply } from "../../../mcp/replies/search.ts";
import { formatOption, fromOption, refOption, wholeNumber } from "../options.ts";
import { type SourceFlags, withNamed } from "../sources.ts";
import { print, printJson, withoutCommands } from "../terminal.ts";

const printers = {
  text: ({ text }: SearchReply) => print(withoutCommands(text)),
  json: ({ answer: { results, notes } }: SearchReply) => printJson({ hits: results[0]?.hits.map(asJson) ?? [], notes }),
};

type Flags = SourceFlags & SearchRequest & { from?: string[]; format: keyof typeof printers };

export const command = new Command("search")
  .description("print what an agent gets from search_skills")
  .argument("[query...]", "the task, or keywords; with none, an overview of the catalog")
  .addOption(fromOption())
  .option("--category <category>", "only skills of this category or topic")
  .option("--tag <tag>", "only skills with this tag")
  .option("--author <author>", "only skills by this author")
  .option("--limit <count>", `how many hits, from 1 to ${MAX_LIMIT} (default: ${DEFAULT_LIMIT})`, wholeNumber)
  .addOption(formatOption("text", "json"))
  .addOption(refOption())
  .action(async (words: string[], flags: Flags) => {
    const { category, tag, author, limit } = flags;
    const request = { query: words.join(" "), category, tag, author, limit };
    await withNamed(flags.from, flags, async (catalog) => printers[flags.format](await searchReply(catalog, request)));
  });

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
