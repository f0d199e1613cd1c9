import { ProtocolError, ProtocolErrorCode, type Server, type ServerContext } from "@modelcontextprotocol/server";
import * as z from "zod";
import { describeError, UserError } from "../../catalog/base/errors.ts";
import type { LiveView } from "../../catalog/live/index.ts";
import { readArguments } from "../arguments.ts";
import type { Service } from "../tool.ts";
import { listPrompts, SKILL_PROMPT } from "./listing.ts";

const promptInput = z.object({ task: z.string().optional() });

/** Adds MCP prompts, which hosts offer to people as slash commands. */
export function servePrompts(server: Server, live: LiveView, serviceFor: (request: ServerContext) => Service): void {
  server.setRequestHandler("prompts/list", () => ({ prompts: listPrompts(live.current) }));

  server.setRequestHandler("prompts/get", async ({ params }, request) => {
    const { promptText } = await import("./text.ts");
    try {
      const task = readArguments(promptInput, params.arguments).task?.trim() ?? "";
      const text = await live.use((catalog) => promptText(params.name, task, { ...serviceFor(request), catalog }));
      return { messages: [{ role: "user", content: { type: "text", text } }] };
    } catch (error) {
      throw error instanceof UserError
        ? new ProtocolError(ProtocolErrorCode.InvalidParams, describeError(error))
        : error;
    }
  });

  server.setRequestHandler("completion/complete", async ({ params: { ref, argument } }) => {
    if (ref.type !== "ref/prompt" || ref.name !== SKILL_PROMPT.name) return { completion: { values: [] } };
    const { completeId } = await import("./completion.ts");
    return { completion: await live.use((catalog) => completeId(catalog, argument.value)) };
  });
}
