import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  type Tool as ToolListing,
} from "@modelcontextprotocol/server";
import { describeError, UserError } from "../catalog/base/errors.ts";
import { oneLine } from "../catalog/base/text.ts";
import type { LiveView } from "../catalog/live/live-catalog.ts";
import { advertise, readArguments } from "./arguments.ts";
import { type Host, replyBytesFor } from "./hosts.ts";
import type { Service, Tool } from "./tool.ts";

interface CallContext {
  live: LiveView;
  service: Service;
  host: Host;
}

/** A server's tools, described once and shared by all its connections. */
export class Toolbox {
  readonly listing: ToolListing[];
  readonly #tools: readonly Tool[];

  constructor(tools: readonly Tool[]) {
    this.listing = tools.map(listingOf);
    this.#tools = tools;
  }

  async call(
    name: string,
    sent: Record<string, unknown> = {},
    { live, service, host }: CallContext,
  ): Promise<CallToolResult> {
    const tool = this.#named(name);
    try {
      const input = readArguments(tool.input, sent);
      const context = { ...service, replyBytes: replyBytesFor(host) };
      const reply = await live.use((catalog) => tool.call(input, { ...context, catalog }));
      return { content: typeof reply === "string" ? [{ type: "text", text: reply }] : reply };
    } catch (error) {
      const isSilent = tool.failsSilently?.(sent);
      if (isSilent || !(error instanceof UserError))
        service.options.onWarning?.(`${name} failed: ${describeError(error)}`);
      return isSilent ? { content: [] } : { content: [{ type: "text", text: describeError(error) }], isError: true };
    }
  }

  #named(name: string): Tool {
    const tool = this.#tools.find((candidate) => candidate.name === name);
    if (tool) return tool;
    const names = this.#tools.map((known) => known.name).join(", ");
    const problem = `There is no tool "${oneLine(name.slice(0, 128))}". The tools are ${names}.`;
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, problem);
  }
}

function listingOf({ name, description, input, annotations, alwaysLoad }: Tool): ToolListing {
  const meta = alwaysLoad ? { _meta: { "anthropic/alwaysLoad": true } } : {};
  return { name, description, inputSchema: advertise(input), annotations, ...meta };
}
