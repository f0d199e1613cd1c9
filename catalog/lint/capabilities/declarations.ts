// How Claude Code, Codex, Copilot, Cursor and Gemini CLI declare hooks and servers. Their forms differ only in detail.
import type { Node } from "jsonc-parser";
import { entriesOf, itemsOf, type JsonProblem, textOf, valuesAt, wordsAt } from "./json.ts";
import type { Capability } from "./kinds.ts";

export type Declaration = Capability | JsonProblem;

const COMMAND_KEYS = ["command", "bash", "powershell", "exec", "commandWindows", "windows", "linux", "osx"];
const URL_KEYS = ["url", "httpUrl", "serverUrl"];
const ACTION_KEYS = [...COMMAND_KEYS, ...URL_KEYS, "prompt", "server"];
/** They change neither what runs nor what it is given. */
const UNSHOWN_KEY =
  /^(\$schema|_?comment|description|name|title|note|type|matcher|args|version|async|statusMessage|\w*timeout\w*|extensionToLanguage)$/i;
const SECRET_NAME = /secret|token|passw|credential|authorization|key$/i;
/** As in `env.NAME=value` and `headers=["Name: value"]`. */
const VALUE_OF_ENTRY = /(?<=^(?:\w+\.[^=]*|env\w*|\w*headers))=.*/is;

const problemAt = ({ offset }: Node, reason: string): JsonProblem => ({ offset, reason });

/** Takes the events themselves, or an object that has them under `hooks`. */
export function* hooksIn(node: Node): Generator<Declaration> {
  if (node.type !== "object") yield problemAt(node, "hooks must be an object with a list for each event");
  if (node.type !== "object") yield* handlersIn(node, "any event");
  for (const [key, value] of entriesOf(node)) {
    if (key === "hooks") yield* hooksIn(value);
    else if (key === "modules") yield* modulesIn(value);
    else if (!UNSHOWN_KEY.test(key) && value.type !== "boolean") yield* handlersIn(value, key);
  }
}

/** Claude Code loads these into itself, where they can handle any event. */
function modulesIn(node: Node): Capability[] {
  const modules = itemsOf(node).map(textOf);
  return modules.map((command) => ({ kind: "hooks", text: `any event: module ${command}`, command }));
}

function* handlersIn(node: Node, event: string): Generator<Declaration> {
  for (const handler of itemsOf(node)) {
    const matcher = wordsAt(handler, "matcher").join(" ");
    const trigger = matcher ? `${event} (${matcher})` : event;
    const inner = valuesAt(handler, "hooks");
    for (const handlers of inner) yield* handlersIn(handlers, trigger);
    if (inner.length === 0 || hasAction(handler)) yield* actionOf(handler, "hooks", trigger);
  }
}

/** Takes the servers by name, or an object that has them under one of the usual keys. */
export function* serversIn(node: Node): Generator<Declaration> {
  if (node.type !== "object") yield problemAt(node, "servers must be an object with an entry for each");
  if (node.type === "array") for (const item of itemsOf(node)) yield* actionOf(item, "servers", "unnamed");
  const isWrapper = ([key, value]: [string, Node]) => /^(mcp_?|lsp)?servers$/i.test(key) && !hasAction(value);
  const isWrapped = entriesOf(node).some(isWrapper);
  for (const [name, server] of entriesOf(node)) {
    const isMetadata = isWrapped || (UNSHOWN_KEY.test(name) && server.type !== "object");
    if (isWrapper([name, server])) yield* serversIn(server);
    else if (hasAction(server) || !isMetadata) yield* actionOf(server, "servers", name);
  }
}

/** Claude Code keeps these running in the background. */
export function* monitorsIn(node: Node): Generator<Declaration> {
  for (const monitor of itemsOf(node)) {
    yield* actionOf(monitor, "hooks", ["monitor", ...wordsAt(monitor, "name")].join(" "));
  }
}

/** Codex's connectors to hosted services. */
export function appsIn(node: Node): Capability[] {
  const apps = valuesAt(node, "apps").flatMap(entriesOf);
  return apps.map(([name, app]) => ({ kind: "servers", text: `${name}: app ${wordsAt(app, "id").join(" ")}` }));
}

/** An agent's own settings, as a plugin's defaults or in a folder such as `.claude`. */
export function* settingsIn(node: Node): Generator<Declaration> {
  for (const [key, value] of entriesOf(node)) {
    if (key === "hooks") yield* hooksIn(value);
    else if (key === "mcpServers") yield* serversIn(value);
    else if (/statusLine$|^fileSuggestion$|^apiKeyHelper$/i.test(key)) yield* actionOf(value, "hooks", key);
    else if (key === "agent") yield { kind: "agents", text: `${textOf(value)}, as the main agent of each session` };
    else if (key === "permissions")
      yield* wordsAt(value, "allow").map((text) => ({ kind: "allowedTools" as const, text }));
  }
}

function hasAction(node: Node): boolean {
  return valuesAt(node, ...ACTION_KEYS).some(({ type }) => type === "string" || type === "array");
}

/** Every setting that could matter is part of the text, so that a change to any of them is reported. */
function* actionOf(node: Node, kind: "hooks" | "servers", label: string): Generator<Declaration> {
  if (!hasAction(node)) {
    const what = kind === "hooks" ? "hook" : "server";
    yield problemAt(node, `this ${what} must be an object with a "command" or a "url"`);
  }
  if (node.type !== "object") {
    yield { kind, text: `${label}: ${textOf(node)}`, command: textOf(node) };
    return;
  }
  const args = wordsAt(node, "args").map((word) => (/^\S+$/.test(word) ? word : JSON.stringify(word)));
  const commands = valuesAt(node, ...COMMAND_KEYS).map((command) =>
    [...itemsOf(command).map(textOf), ...args].join(" "),
  );
  const targets = [...new Set([...commands, ...wordsAt(node, ...URL_KEYS)])].join(" or ");
  const details = entriesOf(node)
    .filter(([key]) => !UNSHOWN_KEY.test(key) && !COMMAND_KEYS.includes(key) && !URL_KEYS.includes(key))
    .flatMap(([key, value]) => detailsOf(key, value));
  const textWith = (shown: string[]) =>
    [`${label}:`, targets, shown.length > 0 && `[${shown.join(", ")}]`].filter(Boolean).join(" ");
  yield {
    kind,
    text: textWith(details),
    publicText: textWith(details.map((detail) => detail.replace(VALUE_OF_ENTRY, ""))),
    command: [...commands, ...wordsAt(node, "headersHelper")].join("\n"),
  };
}

function detailsOf(name: string, value: Node): string[] {
  if (value.type === "object") return entriesOf(value).flatMap(([key, inner]) => detailsOf(`${name}.${key}`, inner));
  const text = textOf(value);
  const isSecret = SECRET_NAME.test(name) && text !== "" && !text.includes("$");
  return [`${name}=${isSecret ? "[secret]" : text}`];
}
