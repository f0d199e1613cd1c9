import {
  type CallToolRequest,
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import { describeError, UserError } from "../catalog/base/errors.ts";
import { oneLine } from "../catalog/base/text.ts";
import type { LiveView } from "../catalog/live/index.ts";
import { advertise, readArguments } from "./arguments.ts";
import type { Service, Tool } from "./tool.ts";

export async function callTool(
  tools: readonly Tool[],
  { name, arguments: sent = {} }: CallToolRequest["params"],
  live: LiveView,
  service: Service,
): Promise<CallToolResult> {
  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool) {
    const names = tools.map((known) => known.name).join(", ");
    const problem = `There is no tool "${oneLine(name.slice(0, 128))}". The tools are ${names}.`;
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, problem);
  }
  try {
    const input = readArguments(tool.input, sent);
    const reply = await live.use((catalog) => tool.call(input, { ...service, catalog }));
    return { content: typeof reply === "string" ? [{ type: "text", text: reply }] : reply };
  } catch (error) {
    const isSilent = tool.failsSilently?.(sent);
    if (isSilent || !(error instanceof UserError))
      service.options.onWarning?.(`${name} failed: ${describeError(error)}`);
    return isSilent ? { content: [] } : { content: [{ type: "text", text: describeError(error) }], isError: true };
  }
}

export function listingOf({ name, description, input, annotations, alwaysLoad }: Tool) {
  const meta = alwaysLoad ? { _meta: { "anthropic/alwaysLoad": true } } : {};
  return { name, description, inputSchema: advertise(input), annotations, ...meta };
}
