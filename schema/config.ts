import * as z from "zod";
import { CONFIG_FILE, ID_PATTERN, NAME_PATTERN } from "./names.ts";

const id = z.string().regex(ID_PATTERN, "expected a skill id such as rotate-keys");
const name = z.string().regex(NAME_PATTERN, "expected lower-case words joined by hyphens");
const reason = z.string().min(1, "expected a reason");

/** What a catalog says about itself. The manifest repeats these fields. */
export const identityShape = {
  title: z.string().optional(),
  description: z.string().optional(),
  url: z
    .string()
    .regex(/^https?:\/\/\S+$/, "expected a URL that starts with https:// or http://")
    .optional()
    .describe("Where the site is hosted."),
  repository: z.string().optional().describe("The git URL of this catalog. The default is the origin remote."),
  branch: z
    .string()
    .optional()
    .describe("The branch that edit links open. The default is the repository's default branch."),
  package: z.string().optional().describe("A git or tarball URL from which workflows and snippets get Skillquay."),
  accent: z
    .string()
    .regex(/^#([0-9a-fA-F]{3}){1,2}$/, 'expected a quoted hex colour such as "#0b6e6e"')
    .optional(),
};

const additionalSourceSchema = z.strictObject({
  source: z.string().min(1).describe("A folder, a git URL, or the URL or path of a manifest.json."),
  scope: name.optional().describe("The prefix of this source's ids. The default comes from its location."),
  ref: z.string().optional().describe("A branch, tag or commit."),
  path: z.string().optional().describe("The sub-folder to read."),
  include: z.array(z.string()).optional().describe("Patterns of the ids or folders of the only skills to take."),
  exclude: z.array(z.string()).optional().describe("Patterns of the ids or folders of skills not to take."),
  tokenEnv: z.string().optional().describe("The environment variable that holds this source's token."),
  groups: z
    .array(z.string().trim().min(1, "expected the name of a group"))
    .min(1, "expected at least one group")
    .optional()
    .describe("Only signed-in users in one of these groups see this source. No build includes it."),
});

export const configSchema = z
  .strictObject({
    ...identityShape,
    logo: z.string().optional().describe("An image in the repository."),
    paths: z.array(z.string()).optional().describe("The folders searched for skills. The default is all of them."),
    exclude: z.array(z.string()).default([]).describe("Patterns, as in .gitignore, of what is never read."),
    shared: z
      .array(z.string())
      .default([])
      .describe("Folders whose files are published with any skill that names them."),
    rules: z.record(z.string(), z.enum(["error", "warning", "off"])).default({}),
    waivers: z.array(z.strictObject({ rule: z.string(), path: z.string(), reason })).default([]),
    featured: z.array(id).default([]),
    packs: z
      .record(name, z.strictObject({ description: z.string().optional(), skills: z.array(id).min(1) }))
      .default({}),
    renames: z.record(id, id).default({}).describe("Old id: new id."),
    removed: z.record(id, reason).default({}).describe("Id: why it was deleted."),
    deprecated: z.record(id, z.strictObject({ reason: reason.optional(), successor: id.optional() })).default({}),
    withdrawn: z
      .record(z.string().regex(/^[^@]+(@.+)?$/, "expected id or id@version"), reason)
      .default({})
      .describe("id, id@version, id@range or id@sha256:digest: why it was withdrawn."),
    history: z.string().optional().describe("From where past versions are published: all, or a commit."),
    sources: z.array(additionalSourceSchema).default([]),
  })
  .meta({ title: CONFIG_FILE });

export type Config = z.infer<typeof configSchema>;
