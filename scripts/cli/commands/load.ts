import { Command, Option } from "commander";
import { UsageError, UserError } from "../../../catalog/base/errors.ts";
import { decodeText, exactText, isText } from "../../../catalog/base/text.ts";
import type { Catalog, WithBytes } from "../../../catalog/model/catalog.ts";
import { omissionsOfSkill } from "../../../catalog/model/omissions.ts";
import { fileReply, listingOf } from "../../../mcp/replies/file.ts";
import { findFiles } from "../../../mcp/replies/find-path.ts";
import { loadReply } from "../../../mcp/replies/load.ts";
import { REPLY_BYTES } from "../../../mcp/replies/pages.ts";
import type { ReplyContext } from "../../../mcp/tool.ts";
import type { SkillFile } from "../../../schema/manifest.ts";
import { formatOption, fromOption, historyOption, refOption, wholeNumber } from "../options.ts";
import { type SourceFlags, withNamed } from "../sources.ts";
import { escapeWorkflowCommands, print, printJson, warn } from "../terminal.ts";
import { asJson } from "./list.ts";

interface Flags extends SourceFlags {
  from?: string[];
  format: "text" | "json";
  page?: number;
}

export const command = new Command("load")
  .description("print a skill as an agent gets it, or one of its files")
  .argument("<id>", "a skill's id, or id@version")
  .argument("[file]", "a file or folder of the skill")
  .addOption(fromOption())
  .addOption(refOption())
  .addOption(historyOption())
  .addOption(formatOption("text", "json"))
  .addOption(new Option("--json", "the same as --format json").implies({ format: "json" }))
  .option("--page <number>", "print one page, as the MCP tools cut it", wholeNumber)
  .action(async (id: string, path: string | undefined, flags: Flags) => {
    const { page, format } = flags;
    if (format === "json" && page !== undefined) throw new UsageError("JSON has no pages; leave out --page.");
    await withNamed(flags.from, flags, async (catalog) => {
      for (const omission of omissionsOfSkill(catalog.resolve(id))) warn(omission);
      const options = { transport: "stdio", onWarning: warn } as const;
      const context: ReplyContext = { catalog, options, replyBytes: REPLY_BYTES };
      if (format === "json") printJson(await withContents(catalog, id, path));
      else if (path === undefined) show(await loadReply({ id, page: page ?? "all" }, context));
      else if (page === undefined) await writeFile(catalog, id, path);
      else await showPage(context, id, path, page);
    });
  });

const show = (text: string) => print(escapeWorkflowCommands(text));

/** A pipe gets the author's bytes. A terminal gets only what is safe to show. */
async function writeFile(catalog: Catalog, id: string, typed: string): Promise<void> {
  const skill = catalog.resolve(id);
  const { path, files } = findFiles(catalog, skill, typed);
  const file = files.find((candidate) => candidate.path === path);
  if (!file) return show(listingOf(files, path));

  const bytes = await catalog.readFile(file);
  if (!process.stdout.isTTY) process.stdout.write(bytes);
  else if (isText(bytes)) print(decodeText(bytes).replace(/\r?\n$/, ""));
  else throw new UserError(`${path} is binary.`, "Redirect the output to a file.");
}

async function showPage(context: ReplyContext, id: string, path: string, page: number): Promise<void> {
  const reply = await fileReply({ id, path, page }, context);
  if (typeof reply !== "string") throw new UsageError(`${path} is binary; leave out --page.`);
  show(reply);
}

async function withContents(catalog: Catalog, id: string, typed = "") {
  const skill = catalog.resolve(id);
  const files = await catalog.readFiles(findFiles(catalog, skill, typed).files);
  return { ...asJson(skill), files: files.map(fileAsJson) };
}

function fileAsJson({ path, size, digest, executable, bytes }: WithBytes<SkillFile>) {
  const text = exactText(bytes);
  const content = text ?? Buffer.from(bytes).toString("base64");
  return { path, size, digest, executable, encoding: text === undefined ? "base64" : "utf8", content };
}
