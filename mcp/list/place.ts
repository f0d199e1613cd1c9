import type { Tool } from "@modelcontextprotocol/server";
import { type Host, isClaudeCode } from "../hosts.ts";
import { tool as loadSkill } from "../tools/load-skill.ts";

/**
 * Adds the list to `load_skill`. Every host passes on a tool's description, so that is its place. But Claude Code cuts
 * one at 4,096 characters, and passes a parameter's description whole. Codex does the opposite.
 */
export function withList(tools: Tool[], list: string | undefined, host: Host): Tool[] {
  if (!list) return tools;
  return tools.map((tool) => {
    if (tool.name !== loadSkill.name) return tool;
    if (!isClaudeCode(host)) return { ...tool, description: `${tool.description}\n${list}` };
    const { properties } = tool.inputSchema;
    const id = { type: "string", description: `${loadSkill.input.shape.id.description}\n${list}` };
    return { ...tool, inputSchema: { ...tool.inputSchema, properties: { ...properties, id } } };
  });
}
