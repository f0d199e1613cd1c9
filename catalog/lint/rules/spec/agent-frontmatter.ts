import { isMarkdown } from "../../../../schema/names.ts";
import { positionAt } from "../../../base/text.ts";
import type { Problem } from "../../../model/finding.ts";
import { splitDocument } from "../../../read/frontmatter/delimiters.ts";
import { inPlugin } from "../../../read/lint-rules/examples.ts";
import type { OpenFile } from "../../../read/open-file.ts";
import { YamlBlock } from "../../../read/yaml/block.ts";
import { kindOf as promptKindOf } from "../../capabilities/prompts.ts";
import { readSettings } from "../../capabilities/settings.ts";
import { kindOf } from "../../frontmatter/schema-errors.ts";
import { defineRule } from "../../rule.ts";

/** A top-level key with its value on the same line, unless that is between quotes. */
const UNQUOTED_VALUE = /^([a-zA-Z_-]+:)[ \t]+(?!".*"$|'.*'$)(.+)$/gm;
const PLAIN_LINE = /^([a-zA-Z_-]+: ([a-zA-Z].*[^:\s]|"[^"\\]*"))?$/;
const SPECIAL = /[{}[\]*&#!|>%@`]|: /;

const withAgent = (...lines: string[]) =>
  inPlugin("Find the port.", { "agents/pilot.md": ["---", ...lines, "---", "Steer."].join("\n") });

export const agentFrontmatter = defineRule("plugin", {
  id: "spec/agent-frontmatter",
  severity: "error",
  summary: "A plugin's agent or command has frontmatter that Claude Code refuses.",
  explanation:
    "Claude Code then ignores all of it, so an agent loses its description and its limit on tools. What Claude Code " +
    "repairs by itself passes, such as `: ` in a value of one line.",
  examples: () => ({
    fires: [
      withAgent("description: Steers. Examples:", "<example>", "Context: fog", "</example>", "tools: Read"),
      withAgent("description: Steers", "  when: asked", "  in fog"),
      withAgent('description: "Steers "in" fog"'),
      withAgent("description: [steers, moors]"),
      withAgent("- steers"),
      withAgent("allowed-tools: { read: true }"),
      inPlugin("Find the port.", { "agents/pilot.md": "---\ndescription: Steers.\n\n# Pilot\n" }),
      inPlugin("Find the port.", { "commands/moor.md": '---\ndescription: "Moors\n---\nMoor.' }),
    ],
    passes: [
      withAgent("description: Use when: asked", "argument-hint: [port] [day]"),
      withAgent("allowed-tools: [Read]"),
      withAgent("description: Steers.", "description: Moors.", "tools:", "\t- Read"),
      inPlugin("Find the port.", { "agents/README.md": "Agents.", "docs/a.md": '---\ntitle: "A\n---\n' }),
    ],
  }),
  *check(plugin) {
    const prompts = plugin.files.filter(({ path }) => isMarkdown(path) && !plugin.skips(path)).filter(mayBeRefused);
    if (prompts.length === 0) return;
    const settings = readSettings(plugin);
    for (const file of prompts) if (promptKindOf(file.path, settings)) yield* problemsIn(file);
  },
});

/** This spares most files a parse. */
function mayBeRefused({ text }: OpenFile): boolean {
  const { block, flaw } = splitDocument(text);
  return block !== undefined && (flaw !== undefined || !block.text.split("\n").every((line) => PLAIN_LINE.test(line)));
}

function* problemsIn({ text, sourcePath: file }: OpenFile): Generator<Problem> {
  const { block, flaw } = splitDocument(text);
  if (!block) return;
  const ignored = "Claude Code ignores this frontmatter, with any limit on tools";
  if (flaw === "unclosed" || flaw === "late") {
    const message = `${ignored}: it ${flaw === "late" ? "does not open the file" : "is never closed"}.`;
    yield { file, message, hint: "Put it at the very top, between two lines of exactly three dashes." };
    return;
  }
  const yaml = parseAsClaudeCode(block.text, positionAt(text, block.offset).line - 1);
  if (!(yaml instanceof YamlBlock)) {
    const hint =
      "For a value of several lines, write | after its key and indent every line. Escape quotes inside quotes.";
    yield { file, line: yaml.line, message: `${ignored}: ${yaml.message}.`, hint };
    return;
  }
  for (const key of ["name", "description", "allowed-tools"]) {
    const value = yaml.data[key];
    if (typeof value !== "object" || value === null || (key === "allowed-tools" && Array.isArray(value))) continue;
    const message = `For Claude Code, "${key}" must be a string, but it is ${kindOf(value)}.`;
    yield { file, ...yaml.positionOf([key]), message, hint: "Put the value in double quotes." };
  }
}

/** It tries once more, with tabs as spaces and with values of one line in quotes. Compared with version 2.1.358. */
function parseAsClaudeCode(text: string, linesBefore: number) {
  const options = { linesBefore, allowDuplicateKeys: true };
  const asWritten = YamlBlock.parse(text, options);
  if (asWritten instanceof YamlBlock) return asWritten;
  const repaired = text
    .replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length))
    .replace(UNQUOTED_VALUE, (line, key, value) => (SPECIAL.test(value) ? `${key} ${JSON.stringify(value)}` : line));
  const retry = YamlBlock.parse(repaired, options);
  return retry instanceof YamlBlock ? retry : asWritten;
}
