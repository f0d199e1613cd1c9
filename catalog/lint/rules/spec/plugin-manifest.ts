import { findNodeAtLocation, type JSONPath } from "jsonc-parser";
import type * as z from "zod";
import { formatBytes, limits } from "../../../../schema/limits.ts";
import { pluginSchemas } from "../../../../schema/plugins.ts";
import { parseJsonTree } from "../../../base/json.ts";
import { isWithin } from "../../../base/paths.ts";
import { positionAt } from "../../../base/text.ts";
import type { Problem } from "../../../model/finding.ts";
import { inPlugin } from "../../../read/lint-rules/examples.ts";
import { localFoldersOf, type PluginFile, pathIn } from "../../../read/plugins/declarations.ts";
import { listIn, objectIn, textIn } from "../../../read/plugins/json-files.ts";
import { quote } from "../../quote.ts";
import { defineRule, type LintedSource } from "../../rule.ts";

const STANDARD = '"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"';

const withManifest = (text: string, file = ".claude-plugin/plugin.json") =>
  inPlugin("Find the port.", { [file]: text });
const withEntries = (entries: string) =>
  withManifest(
    `{ "name": "acme", "owner": { "name": "Acme" }, "plugins": [${entries}] }`,
    ".claude-plugin/marketplace.json",
  );

export const pluginManifest = defineRule("source", {
  id: "spec/plugin-manifest",
  severity: "error",
  summary: "A plugin's manifest or a marketplace is one that its agent would refuse.",
  explanation:
    "The rule checks Agent Plugins 1.0 and the formats of Claude Code, Codex and Cursor: the JSON itself, required " +
    "keys, the types of known keys, and that the folders they name exist. Skillquay serves the plugin's skills either way.",
  examples: () => ({
    fires: [
      withManifest('{ "name": "sea", }'),
      withManifest('{ "description": "At sea" }'),
      withManifest('{ "name": "sea", "author": "Crew" }'),
      withManifest('{ "name": "sea", "skills": "../skills" }'),
      withManifest('{ "name": "sea", "agents": ["./agents/pilot.md"] }'),
      withManifest(`{ ${STANDARD}, "name": "sea", "hooks": {} }`, "plugin.json"),
      withEntries('{ "name": "land", "source": "./land" }'),
      withEntries('{ "name": "sea", "source": "./" }, { "name": "sea", "source": "./" }'),
    ],
    passes: [
      { ".codex-plugin/plugin.json": '{ "name": "sea", "skills": "./skills/" }' },
      withManifest('\ufeff{\r\n"name": "sea", "skills": "./skills/", "hooks": {}, "displayName": "Sea"\r\n}'),
      withManifest(`{ ${STANDARD}, "name": "sea.tools" }`, "plugin.json"),
      withManifest('{ "id": "some-other-program" }', "plugin.json"),
      withEntries('{ "name": "land", "source": { "source": "github", "repo": "acme/land" } }'),
      { ...withEntries('{ "name": "land", "source": "./land" }'), "skillquay.yaml": "exclude: [land]" },
    ],
  }),
  check: (linted) => linted.reading.pluginFiles.flatMap((file) => problemsIn(file, linted)),
});

function problemsIn(source: PluginFile, linted: LintedSource): Problem[] {
  const { path: file, text, data, agent = "standard", kind } = source;
  const { root, error } = parseJsonTree(text ?? "");
  if (text === undefined || (!root && !error)) {
    const message = `This file cannot be read, is nested too deeply, or is past the limit of ${formatBytes(limits.configBytes)}.`;
    return [{ file, message, hint: "Keep only the plugin's settings in it." }];
  }
  if (error || !root) {
    const hint = "Check its brackets, commas and quotes. Agents accept no comments.";
    return [
      { file, ...positionAt(text, error?.offset ?? 0), message: `This is not valid JSON: ${error?.cause}.`, hint },
    ];
  }

  const issues = pluginSchemas[agent][kind].safeParse(data, { error: inJsonTerms }).error?.issues ?? [];
  const faults = [
    ...issues.map(faultOf),
    ...(kind === "plugin" ? missingParts(source, linted) : badEntries(source, linted)),
  ];
  return faults.map(({ at, message, hint }) => {
    const node = findNodeAtLocation(root, at) ?? findNodeAtLocation(root, at.slice(0, -1));
    return { file, ...positionAt(text, node?.offset ?? 0), message, hint };
  });
}

interface Fault {
  at: JSONPath;
  message: string;
  hint: string;
}

function inJsonTerms(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return "this key is missing";
  if (issue.code === "invalid_union")
    return "expected a path inside the plugin that starts with ./, or the settings themselves";
  return issue.code === "invalid_type"
    ? `expected ${/^[ao]/.test(issue.expected) ? "an" : "a"} ${issue.expected}`
    : undefined;
}

function faultOf(issue: z.core.$ZodIssue): Fault {
  const at = issue.path as JSONPath;
  if (issue.code !== "unrecognized_keys") {
    return {
      at,
      message: `${quote(at.join("."))}: ${issue.message}.`,
      hint: "Correct it, or the agent will not load the plugin.",
    };
  }
  const [key = ""] = issue.keys;
  const hint = 'Remove it, or move it under "extensions".';
  return { at: [...at, key], message: `Agent Plugins 1.0 has no key ${quote(key)}.`, hint };
}

/** What is excluded is not missing: an agent that installs from the repository still finds it. */
function isMissing(path: string, { cloned, published }: LintedSource): boolean {
  const isElsewhere = isWithin(path, "..") || cloned.submodules.some((folder) => isWithin(path, folder));
  return !isElsewhere && cloned.resolve(path) === undefined && !published.whyHidden(`${path}/`);
}

function missingParts({ agent, folder, data }: PluginFile, linted: LintedSource): Fault[] {
  // Codex's manifests name the usual folder as a matter of course, even in a plugin that has no skills.
  const isBoilerplate = (written: string) => agent === "codex" && pathIn("", written) === "skills";
  return ["skills", "agents", "commands", "hooks", "mcpServers"].flatMap((key) =>
    listIn(data[key])
      .flatMap((value) => textIn(value) ?? [])
      .filter((written) => !isBoilerplate(written))
      .filter((written) => !written.startsWith("https:") && isMissing(pathIn(folder, written), linted))
      .map((written) => ({
        at: [key],
        message: `"${key}" names ${quote(written)}, which does not exist.`,
        hint: "Correct or remove the path.",
      })),
  );
}

function badEntries(source: PluginFile, linted: LintedSource): Fault[] {
  const names = new Set<unknown>();
  return listIn(source.data.plugins).flatMap((value, index): Fault | [] => {
    const entry = objectIn(value);
    const name = quote(textIn(entry.name) ?? "");
    const isRepeated = entry.name !== undefined && names.has(entry.name);
    names.add(entry.name);
    if (isRepeated)
      return { at: ["plugins", index, "name"], message: `${name} is listed twice.`, hint: "Rename or remove one." };
    const folders = localFoldersOf(entry, source);
    if (folders.length === 0 || !folders.every((folder) => isMissing(folder, linted))) return [];
    const hint =
      "A source counts from the folder that holds the marketplace's own folder. Correct it, or remove the entry.";
    return { at: ["plugins", index, "source"], message: `The folder of ${name} does not exist.`, hint };
  });
}
