// What agents accept as a plugin's manifest and as a marketplace. Lint holds files to these; the reader is lenient.
import * as z from "zod";

const AGENT_PLUGINS_SCHEMA = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json";

const text = z.string().optional();
const words = z.array(z.string()).optional();
const about = { version: text, description: text, homepage: text, repository: text, license: text, keywords: words };
const person = z.looseObject({ name: z.string().min(1), email: text, url: text });
const oneOrMany = <Item extends z.ZodType>(item: Item) => z.union([item, z.array(item)]);

const nameWithoutSpaces = z.string().regex(/^\S+$/, "expected a name without spaces, such as release-tools");
const lowerCaseName = z
  .string()
  .regex(/^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/, "expected lower-case words joined by hyphens or dots");

/** Agent Plugins 1.0, which allows no other key. */
const agentPlugin = z.strictObject({
  $schema: z.literal(AGENT_PLUGINS_SCHEMA),
  name: lowerCaseName.max(64).refine((name) => !/--|\.\./.test(name), "expected no two hyphens or dots in a row"),
  ...about,
  author: z.strictObject({ name: text, email: text, url: text }).optional(),
  extensions: z.record(z.string(), z.looseObject({})).optional(),
});

/** Claude Code and Codex want `./` before a path. No agent lets one leave the plugin. */
const inside = z
  .string()
  .refine((path) => !/^\/|(^|[/\\])\.\.([/\\]|$)/.test(path), "expected a path inside the plugin");
const dotted = inside.regex(/^(\.(\/|$)|https:\/\/)/, "expected a path that starts with ./");

function partsWith(path: z.ZodString) {
  const pathsOrInline = oneOrMany(z.union([path, z.looseObject({})])).optional();
  const paths = oneOrMany(path).optional();
  return { skills: paths, agents: paths, commands: pathsOrInline, hooks: pathsOrInline, mcpServers: pathsOrInline };
}

const agentsPlugin = (name: z.ZodString, path: z.ZodString) =>
  z.looseObject({ name, ...about, author: person.optional(), category: text, ...partsWith(path) });

const claudePlugin = agentsPlugin(nameWithoutSpaces, dotted);
const cursorPlugin = agentsPlugin(lowerCaseName, inside);
const source = z.union([inside, z.looseObject({ source: z.string() })]);

const marketplaceOf = (plugin: typeof claudePlugin) =>
  z.looseObject({ name: nameWithoutSpaces, plugins: z.array(plugin.extend({ source })) });

/** By the agent that defines the format. Agents pass over keys that they do not know, so only known keys are checked. */
export const pluginSchemas = {
  standard: { plugin: agentPlugin, marketplace: z.never() },
  claude: { plugin: claudePlugin, marketplace: marketplaceOf(claudePlugin).extend({ owner: person }) },
  codex: { plugin: claudePlugin.partial({ name: true }), marketplace: marketplaceOf(claudePlugin) },
  cursor: { plugin: cursorPlugin, marketplace: marketplaceOf(cursorPlugin) },
};
