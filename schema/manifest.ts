import * as z from "zod";
import { identityShape } from "./config.ts";
import { findingSchema } from "./finding.ts";
import { ID_PATTERN, isContainedPath } from "./names.ts";
import { usageCountsSchema } from "./usage-counts.ts";

export const MANIFEST_VERSION = 1;

export const digestSchema = z.string().regex(/^sha256:[0-9a-f]{64}$/);
export const commitSchema = z.string().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/);
export const idSchema = z.string().regex(ID_PATTERN);
const pathSchema = z.string().refine(isContainedPath, "expected a relative path that stays inside its skill");

const contentSchema = z.object({ digest: digestSchema, size: z.int().min(0) });

const skillFileSchema = z.object({ path: pathSchema, ...contentSchema.shape, executable: z.boolean() });

const sharedFileSchema = z.object({
  ...skillFileSchema.shape,
  path: pathSchema.describe("Relative to the source, like the skill's own path."),
  namedBy: z.string().describe("The file that names it, relative to the source."),
});

const inclusionSchema = z.object({
  name: z.string(),
  path: z.string(),
  version: z.string().optional(),
  digest: digestSchema,
  files: z.array(z.string()).describe("As the including release lists them."),
  shared: z.array(z.string()).optional().describe("Those of the release's shared files that are this skill's."),
});

/** What present and past releases share. Each is described by its own files. */
const releaseShape = {
  description: z.string(),
  whenToUse: z.string().optional().describe("The frontmatter's when_to_use."),
  version: z.string().optional().describe("The author's label, as written."),
  digest: digestSchema.describe("Of all the files: the release's identity."),
  entry: pathSchema.describe("The file that holds the instructions."),
  files: z.array(skillFileSchema),
  path: z.string().describe("The skill's folder or archive, relative to its source."),
  commit: commitSchema.optional().describe("The commit that last changed these files."),
  date: z.string().optional().describe("Of that commit, in ISO 8601."),
  tags: z.array(z.string()),
  author: z.string().optional(),
  category: z.string().optional(),
  license: z.string().optional(),
  compatibility: z.string().optional().describe("What the skill needs from its environment."),
  repository: z.string().optional().describe("As the skill's author gives it."),
  manualOnly: z.boolean().optional().describe("Only the user may start it, in Claude Code's or Codex's spelling."),
  guards: z.array(z.string()).optional().describe("Its blocking hooks and disallowed-tools. It works only installed."),
  usesLoader: z.boolean().optional().describe("It has arguments or keys that only an agent's own loader applies."),
  plugin: z.object({ name: z.string(), path: z.string() }).optional().describe("The plugin that it is part of."),
  requires: z.array(z.string()).optional().describe("Ids, each with an optional @range, as its author wrote them."),
  shared: z.array(sharedFileSchema).optional().describe("Files outside its folder that it names. Not in its digest."),
  findings: z.array(findingSchema).optional(),
  includes: z.array(inclusionSchema).optional().describe("Other skills whose files it holds, by nesting or a link."),
  archive: contentSchema.optional().describe("A zip of the files."),
};

const releaseSchema = z.object({
  ...releaseShape,
  version: z.string(),
  tags: releaseShape.tags.optional().describe("Absent from older manifests, which describe only the present release."),
});

export const upstreamSchema = z.object({
  source: z.string().describe("A git URL, or the URL of a manifest."),
  commit: commitSchema.optional(),
  path: z.string().optional().describe("The skill's folder in that repository."),
  edited: z.boolean().optional().describe("The copy differs from the original."),
});

const skillSchema = z.object({
  id: idSchema,
  ...releaseShape,
  scope: z.string().optional().describe("Of its source. Absent for the first source."),
  otherPaths: z.array(z.string()).optional().describe("Where its source has identical copies of it."),
  uncommitted: z.boolean().optional().describe("It differs from its source's commit."),
  created: z.string().optional().describe("When it first appeared, in ISO 8601."),
  uid: z.string().optional().describe("Stays the same when it is moved or renamed in git."),
  upstream: upstreamSchema.optional().describe("Where a vendored skill was copied from."),
  formerIds: z.array(idSchema).optional(),
  deprecated: z.object({ reason: z.string().optional(), successor: idSchema.optional() }).optional(),
  standsInFor: z.string().optional().describe("The version, or else the digest, of its withdrawn present release."),
  releases: z.array(releaseSchema).optional().describe("Past releases, newest first."),
});

const sourceSchema = z.object({
  scope: z.string().optional(),
  repository: z.string().optional(),
  path: z.string().optional().describe("The source's folder within the repository."),
  branch: z.string().optional().describe("The branch on which the source is edited."),
  commit: commitSchema.optional(),
  date: z.string().optional(),
  history: z.boolean().describe("Whether past releases are published."),
  omissions: z
    .array(z.object({ path: z.string(), reason: z.string() }))
    .optional()
    .describe("What it could not supply, outside any skill. A skill's own omissions are among its findings."),
});

const unavailableSchema = z.object({
  id: idSchema,
  formerIds: z.array(idSchema).optional(),
  path: z.string().optional().describe("The skill's folder or archive, relative to its source."),
  version: z
    .string()
    .optional()
    .describe("A version, a range or a digest's start. Absent when all releases are meant."),
  digest: digestSchema.optional().describe("Of the release with that version."),
  cause: z.enum(["withheld", "unreadable", "removed", "withdrawn"]),
  reason: z.string(),
});

const packSchema = z.object({
  name: z.string(),
  description: z.string().optional(),
  skills: z.array(idSchema),
  plugin: z.boolean().optional().describe("It is the plugin that has this name as its id."),
});

const pluginPartSchema = z.object({
  kind: z.string().describe("Such as hook, MCP server, agent or command."),
  name: z.string().describe("For a hook, its event."),
  file: z.string().describe("Where it is declared, relative to the source."),
});

const marketplaceSchema = z.object({
  agent: z.string().describe("Whose format it has: claude, codex or cursor."),
  name: z.string(),
  path: z.string().describe("The folder that it describes, relative to the source."),
  entry: z.string().describe("The name under which it lists the plugin."),
});

const pluginSchema = z.object({
  id: idSchema.describe("Its name made valid, after any scope."),
  name: z.string(),
  scope: z.string().optional(),
  path: z.string().describe("Its folder, relative to its source."),
  description: z.string().optional(),
  version: z.string().optional(),
  author: z.string().optional(),
  license: z.string().optional(),
  category: z.string().optional(),
  skills: z.array(idSchema),
  parts: z.array(pluginPartSchema).describe("What it holds besides skills. Their files are not published."),
  capabilities: z.record(z.string(), z.array(z.string())).optional().describe("Its hooks, hosts and so on, by kind."),
  capabilityFiles: z.array(z.string()).optional().describe("What those were read from, relative to the source."),
  marketplaces: z.array(marketplaceSchema).describe("Those in its source that list it."),
});

export const manifestSchema = z
  .object({
    schemaVersion: z.literal(MANIFEST_VERSION),
    ...identityShape,
    logo: skillFileSchema.optional(),
    sources: z.array(sourceSchema),
    featured: z.array(idSchema),
    packs: z.array(packSchema),
    plugins: z.array(pluginSchema).optional(),
    usage: usageCountsSchema.shape.skills.optional(),
    unavailable: z.array(unavailableSchema).describe("What is not served, and why."),
    search: z.object({ ...contentSchema.shape, format: z.int() }).optional(),
    filesUrl: z
      .string()
      .regex(/^([\w-]+\/)+$/)
      .describe("Relative to the manifest. Content is at <filesUrl><hex digest>.bin; an archive ends in .zip."),
    skills: z.array(skillSchema).describe("In order of id."),
  })
  .meta({ title: "Skillquay manifest" });

export type Manifest = z.infer<typeof manifestSchema>;
export type Skill = z.infer<typeof skillSchema>;
export type Release = z.infer<typeof releaseSchema>;
export type Inclusion = z.infer<typeof inclusionSchema>;
export type SkillFile = z.infer<typeof skillFileSchema>;
export type SharedFile = z.infer<typeof sharedFileSchema>;
export type Plugin = z.infer<typeof pluginSchema>;
export type PluginPart = z.infer<typeof pluginPartSchema>;
export type Content = z.infer<typeof contentSchema>;
export type SourceRecord = z.infer<typeof sourceSchema>;
export type Unavailable = z.infer<typeof unavailableSchema>;
export type Pack = z.infer<typeof packSchema>;
