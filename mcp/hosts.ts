import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { REPLY_BYTES } from "./replies/pages.ts";

/** What a request says of the program that sent it. */
export interface Host {
  /** The name that the client gave itself. An older client over HTTP gives none with its calls. */
  name?: string;
  /** The request's `_meta`. */
  meta?: Record<string, unknown>;
  capabilities?: ClientCapabilities;
}

/** The models that Codex 0.177 knows, and so gives 10,000 tokens for a result. Any other gets `REPLY_BYTES`. */
const CODEX_MODELS = new Set(
  `gpt-5.5 gpt-5.6-sol gpt-5.6-terra gpt-5.6-luna gpt-6-sol gpt-6-luna gpt-6-astra gpt-6.1-sol gpt-6.1-terra gpt-6.2-sol
  gpt-6.2-astra gpt-6.3-astra`.split(/\s+/),
);
const CODEX_VERSION = "0.177";

interface Envelope {
  [CLIENT_INFO_META_KEY]?: Implementation;
  [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities;
}

/** A modern client names itself in each request, and an older one when it connects. */
export function hostOf(server: Server, { mcpReq }: ServerContext): Host {
  const envelope: Envelope | undefined = mcpReq.envelope;
  return {
    name: (envelope?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name,
    meta: mcpReq._meta,
    capabilities: envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities(),
  };
}

/** The most text that this host passes to its model whole, as measured with the real program: see docs/tools.md. */
export function replyBytesFor(host: Host): number {
  if (isClaudeCode(host)) return 48_000;
  return host.name === "gemini-cli-mcp-client" || isCodexWithKnownModel(host) ? 39_000 : REPLY_BYTES;
}

/** The agent, as `install` names it. */
export function agentOf(host: Host): string | undefined {
  if (isClaudeCode(host)) return "claude";
  const [name] = /codex|gemini|cursor|copilot/.exec(host.name?.replace("Visual Studio Code", "copilot") ?? "") ?? [];
  return name;
}

export function isClaudeCode({ name, meta = {} }: Host): boolean {
  return name === "claude-code" || "claudecode/toolUseId" in meta;
}

function isCodexWithKnownModel({ meta }: Host): boolean {
  const { model, codex_version: version = "" } = Object(meta?.["x-codex-turn-metadata"]);
  return CODEX_MODELS.has(model) && String(version).localeCompare(CODEX_VERSION, "en", { numeric: true }) >= 0;
}
