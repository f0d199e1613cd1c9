import { Command, Option } from "commander";
import { UsageError, UserError } from "../../../catalog/base/errors.ts";
import { decodeText, exactText, isText } from "../../../catalog/base/text.ts";
import type { Catalog, WithBytes } from "../../../catalog/model/catalog.ts";
import { omissionsOfSkill } from "../../../catalog/model/omissions.ts";
import { parseSpec } from "../../../catalog/sources/parse-spec.ts";
import { type FileRequest, fileReply, listingOf } from "../../../mcp/replies/file.ts";
import { findFiles } from "../../../mcp/replies/find-path.ts";
import { withoutKey } from "../../../mcp/replies/keys.ts";
import { loadReply } from "../../../mcp/replies/load.ts";
import { REPLY_BYTES } from "../../../mcp/replies/pages.ts";
import { refusalAmong } from "../../../mcp/replies/restricted.ts";
import type { ReplyContext } from "../../../mcp/tool.ts";
import type { Skill, SkillFile } from "../../../schema/manifest.ts";
import { formatOption, fromOption, historyOption, refOption, wholeNumber } from "../options.ts";
import { type SourceFlags, withNamed } from "../sources.ts";
import { print, printData, printJson, warn } from "../terminal.ts";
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
      const skill = catalog.resolve(withoutKey(id));
      for (const omission of omissionsOfSkill(skill)) warn(omission);
      const options = { transport: "stdio", sources: flags.from?.map(parseSpec), onWarning: warn } as const;
      const context: ReplyContext = { catalog, options, replyBytes: REPLY_BYTES };
      const isForPerson = isAtTerminal();
      if (isForPerson && skill.guards) warn(`${skill.id} needs installing: an agent that asks for it is refused.`);
      if (format === "json") printJson(await withContents(catalog, skill, path));
      else if (path === undefined) print(await loadReply({ id, page: page ?? "all", isForPerson }, context));
      else if (page === undefined) await writeFile(skill, { path, isForPerson }, context);
      else await showPage({ id, path, page, isForPerson }, context);
    });
  });

/** An agent's shell has no terminal, except Gemini CLI's, which sets this variable. */
const isAtTerminal = () => process.stdin.isTTY && process.stderr.isTTY && !process.env.GEMINI_CLI;

/** A pipe gets the author's bytes. A terminal gets only what is safe to show. */
async function writeFile(skill: Skill, request: Omit<FileRequest, "id">, context: ReplyContext): Promise<void> {
  const { path, files } = findFiles(context.catalog, skill, request.path);
  const file = files.find((candidate) => candidate.path === path);
  if (!file) return print(listingOf(files, path));
  const refusal = !request.isForPerson && (await refusalAmong(skill, [file], context));
  if (refusal) throw refusal;

  const bytes = await context.catalog.readFile(file);
  if (!process.stdout.isTTY) process.stdout.write(bytes);
  else if (isText(bytes)) printData(decodeText(bytes).replace(/\r?\n$/, ""));
  else throw new UserError(`${path} is binary.`, "Redirect the output to a file.");
}

async function showPage(request: FileRequest, context: ReplyContext): Promise<void> {
  const reply = await fileReply(request, context);
  if (typeof reply !== "string") throw new UsageError(`${request.path} is binary; leave out --page.`);
  print(reply);
}

/** This is for programs, which get `guards` and `manualOnly` with it. */
async function withContents(catalog: Catalog, skill: Skill, typed = "") {
  const files = await catalog.readFiles(findFiles(catalog, skill, typed).files);
  return { ...asJson(skill), files: files.map(fileAsJson) };
}

function fileAsJson({ path, size, digest, executable, bytes }: WithBytes<SkillFile>) {
  const text = exactText(bytes);
  const content = text ?? Buffer.from(bytes).toString("base64");
  return { path, size, digest, executable, encoding: text === undefined ? "base64" : "utf8", content };
}
