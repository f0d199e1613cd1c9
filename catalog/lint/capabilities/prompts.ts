// What the instructions of a skill, a subagent or a slash command can make an agent run.
import type { Node } from "jsonc-parser";
import { isWithin, pathBelow } from "../../base/paths.ts";
import { LOAD_COMMANDS } from "../../model/load-commands.ts";
import { parseDocument } from "../../read/frontmatter/parse.ts";
import { parseLeniently } from "../../read/yaml/lenient.ts";
import { type Declaration, hooksIn, serversIn } from "./declarations.ts";
import { itemsOf, parseJson, valuesAt, wordsAt } from "./json.ts";
import type { Capability, TextFile } from "./kinds.ts";
import { HOST_FOLDER, type Settings } from "./settings.ts";

/** Gemini CLI runs !{command} while it loads the text. */
const GEMINI_COMMAND = /!\{((?:[^{}]|\{\{?[^{}]*\}\}?)*)/g;
/** These spare most files a parse. With an escape or an anchor, YAML can spell any key. */
const MAY_RUN = /(hooks|servers)["']?\s*[:#]|\\[xu\n]|(?<!\w)&\S/i;
const MAY_PERMIT = /(tools|permissionMode|invocation)["']?\s*[:#]/i;
const PROMPT_NAME = /\.(md|mdc|markdown|txt|toml)$/i;

export function* promptCapabilities(
  file: TextFile,
  settings: Settings,
  { entry, onlyWhatRuns }: { entry?: string; onlyWhatRuns: boolean },
): Generator<Capability> {
  const { path } = file;
  // An agent only reads a shared file, even one that is another skill's instructions.
  if (path.startsWith("../")) return;
  const kind = kindOf(path, settings);
  if (/(^|\/)agents\/openai\.ya?ml$/i.test(path)) yield* codexSettings(file);
  else if (kind && !PROMPT_NAME.test(path)) yield { kind, text: path };
  else if (kind || path === entry || /(^|\/)skill\.md$/i.test(path)) {
    const frontmatter = frontmatterOf(file, onlyWhatRuns ? [MAY_RUN] : [MAY_RUN, MAY_PERMIT]);
    if (kind === "commands") yield { kind, text: path };
    if (kind === "agents")
      yield { kind, text: `${path} (tools: ${toolsAt(frontmatter, "tools").join(", ") || "all"})` };
    const isManual = wordsAt(frontmatter, "disable-model-invocation").some((value) => /^(true|yes|on|1)$/i.test(value));
    if (isManual && (kind === "commands" || path === entry)) yield { kind: "manualOnly", text: path };
    const origin = path === entry ? "" : ` (in ${path})`;
    for (const found of [...declaredIn(frontmatter), ...commandsOnLoad(file)]) {
      if ("kind" in found) yield { ...found, text: found.text + origin };
    }
  }
}

export function kindOf(path: string, { roots, named }: Settings): "agents" | "commands" | undefined {
  const isPrompt = PROMPT_NAME.test(path);
  for (const root of roots.filter((folder) => isWithin(path, folder))) {
    const below = pathBelow(path, root).replace(HOST_FOLDER, "").toLowerCase();
    if (isPrompt && below.startsWith("agents/")) return "agents";
    if ((isPrompt && below.startsWith("commands/")) || /^workflows\/[^/]+\.js$/.test(below)) return "commands";
  }
  return named.find((part) => path === part.path || (isPrompt && isWithin(path, part.path)))?.kind;
}

function frontmatterOf({ text }: TextFile, keys: RegExp[]): Node | undefined {
  const end = text.indexOf("\n---", text.indexOf("---") + 1);
  if (!keys.some((key) => key.test(end < 0 ? text : text.slice(0, end)))) return undefined;
  return treeOf(parseDocument(text).frontmatter?.data);
}

const treeOf = (data: unknown) => parseJson(JSON.stringify(data ?? {})).root;

function* declaredIn(frontmatter: Node | undefined): Generator<Declaration> {
  const given = (...keys: string[]) => valuesAt(frontmatter, ...keys).filter(({ type }) => type !== "null");
  for (const hooks of given("hooks")) yield* hooksIn(hooks);
  for (const servers of given("mcpServers", "mcp-servers", "mcp_servers").flatMap(itemsOf)) yield* serversIn(servers);
  for (const text of toolsAt(frontmatter, "allowed-tools")) yield { kind: "allowedTools", text };
  for (const mode of wordsAt(frontmatter, "permissionMode"))
    yield { kind: "allowedTools", text: `permissionMode: ${mode}` };
}

/** A list, or a string split at spaces and commas outside brackets: `Read, Bash(git add:*)`. */
function toolsAt(frontmatter: Node | undefined, key: string): string[] {
  const written = wordsAt(frontmatter, key).filter((tools) => tools !== "null");
  return written.flatMap((tools) => tools.match(/[^\s,(]+(\([^)]*\)?)?/g) ?? []);
}

function commandsOnLoad({ path, text }: TextFile): Capability[] {
  const patterns = /\.toml$/i.test(path) ? [GEMINI_COMMAND] : LOAD_COMMANDS;
  const commands = patterns.flatMap((pattern) =>
    Array.from(text.matchAll(pattern), ([, command = ""]) => command.trim()),
  );
  return commands.map((command) => ({ kind: "hooks", text: `on load: ${command}`, command }));
}

/** Codex offers to install the servers that a skill lists here. */
function* codexSettings({ path, text }: TextFile): Generator<Capability> {
  const root = treeOf(parseLeniently(text).yaml?.data);
  const [policy] = valuesAt(root, "policy");
  if (wordsAt(policy, "allow_implicit_invocation").includes("false")) yield { kind: "manualOnly", text: path };
  for (const tool of valuesAt(root, "dependencies").flatMap((node) => valuesAt(node, "tools").flatMap(itemsOf))) {
    const command = wordsAt(tool, "url", "command", "args").join(" ");
    yield { kind: "servers", text: `${wordsAt(tool, "value").join(" ")}: ${command}`, command };
  }
}
