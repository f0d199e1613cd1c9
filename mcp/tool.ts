import type { CallToolResult, ToolAnnotations } from "@modelcontextprotocol/server";
import type * as z from "zod";
import type { Catalog } from "../catalog/model/catalog.ts";
import type { Session } from "../catalog/search/prompt/sessions.ts";
import type { Recorder } from "../catalog/usage/log.ts";
import type { Skill } from "../schema/manifest.ts";
import type { ServerOptions } from "./options.ts";

/** Where an agent can download a skill with all that it needs. */
export interface ArchiveLink {
  url: string;
  digest: string;
  /** The skill's own folder in the archive. */
  folder: string;
  /** How long the link works. */
  minutes: number;
}

/** Gives undefined when the server cannot make a link. */
export type ArchiveLinker = (catalog: Catalog, skill: Skill) => Promise<ArchiveLink | undefined>;

/** What the server provides for one request. */
export interface Service {
  options: ServerOptions;
  record: Recorder;
  /** One of this caller's conversations, by the agent's id for it. */
  sessionOf(id: string | undefined): Session | undefined;
  /** On stdio, the manual-only skills that the user's last prompt started. These load without their key. */
  started?: Set<string>;
  linkToArchive?: ArchiveLinker;
  /** The caller as `install` names it, if it is on this machine. */
  agent?: string;
  /** The most text that the caller's host passes whole. */
  replyBytes: number;
}

export interface ToolContext extends Service {
  /** The same for the whole call, whatever is refreshed meanwhile. */
  catalog: Catalog;
}

export type ReplyContext = Pick<ToolContext, "catalog" | "options" | "replyBytes" | "linkToArchive" | "agent">;

/** Text, or content blocks. Never structured content: hosts would show that and drop the text. */
export type ToolReply = string | CallToolResult["content"];

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  /** Every session of every agent pays for this and for the input's schema, so keep both short. */
  description: string;
  input: Input;
  annotations: ToolAnnotations;
  /** Keeps the tool out of a host's deferred list, where an agent would have to search for it first. */
  alwaysLoad?: boolean;
  /** Why a server with these options cannot offer the tool. */
  whyUnavailable?(options: ServerOptions): string | undefined;
  /** Whether a call with these arguments, as they were sent, must get an empty reply in place of any error. */
  failsSilently?(sent: Record<string, unknown>): boolean;
  /** A `UserError` becomes an `isError` result. */
  call(input: z.output<Input>, context: ToolContext): Promise<ToolReply>;
}

export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool {
  return tool;
}

/** Without `readOnlyHint`, Codex asks for approval of each call. */
export const READ_ONLY: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };
