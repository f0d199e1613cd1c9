import * as z from "zod";
import { commitSchema, digestSchema, idSchema } from "./manifest.ts";
import { isContainedPath, LOCK_FILE, NAME_PATTERN } from "./names.ts";

export const LOCK_VERSION = 1;

const pathSchema = z.string().refine(isContainedPath, "expected a relative path that does not climb");
const nameSchema = z.string().regex(NAME_PATTERN, "expected lower-case words joined by hyphens");

/** Never an option, nor the `helper::address` form with which git runs a program. */
const locationSchema = z.string().regex(/^(?![-\s]|[\w+.-]*::)[^\0\r\n]+$/, "expected a folder or a URL");

const refSchema = z.string().regex(/^[^-\s][^\s\0]*$/, "expected a branch, tag or commit");

/** The order of these keys is their order in the file. */
export const lockedSkillSchema = z.looseObject({
  version: z.string().optional().describe("The author's label."),
  requested: z.string().optional().describe("The version, range or digest that was asked for. Updates keep to it."),
  digest: digestSchema.describe("Of all the files: exactly what is restored."),
  source: locationSchema.describe("A git URL, a manifest, or a folder. A relative path starts at the project."),
  ref: refSchema.optional(),
  subfolder: pathSchema.optional().describe("The part of the source that was named."),
  scope: z.string().optional().describe("Of the additional source that the skill comes from."),
  scopeSource: locationSchema.optional().describe("That additional source, when it was named by a second --from."),
  scopeRef: refSchema.optional(),
  scopeSubfolder: pathSchema.optional(),
  repository: locationSchema.optional().describe("The git repository that holds the files."),
  commit: commitSchema.optional().describe("Absent when the files were not committed."),
  folder: pathSchema.optional().describe("The catalog's folder within the repository."),
  path: pathSchema.optional().describe("The skill's folder or archive within the catalog."),
  pack: z.string().optional().describe("The pack that it was installed with."),
  plugin: z.string().optional().describe("The name of its plugin."),
  agents: z.array(nameSchema),
  connected: z.array(nameSchema).optional().describe("Those of the agents that have it only from connect --install."),
  dirs: z
    .array(z.union([z.literal("."), pathSchema], "expected a relative path that does not climb"))
    .optional()
    .describe("Folders given with --dir, relative to the project."),
  installPath: pathSchema
    .regex(/^[a-z0-9-]+\/[^\\]+$/, "expected a plugin folder's name and a path in it")
    .optional()
    .describe(
      "Its folder below the folder of skills, if it is installed inside a plugin folder with its shared files.",
    ),
  files: z.record(pathSchema, digestSchema).describe("Each file's digest with CRLF read as LF, to tell edits by."),
  executables: z.array(pathSchema).optional(),
  requires: z.record(idSchema, z.string()).optional().describe("Each skill that it requires, and the range."),
  shared: z.record(z.string(), digestSchema).optional().describe("Its shared files, by their paths from its folder."),
});

export const followedCatalogSchema = lockedSkillSchema
  .pick({
    source: true,
    ref: true,
    subfolder: true,
    scope: true,
    scopeSource: true,
    scopeRef: true,
    scopeSubfolder: true,
    agents: true,
    connected: true,
    dirs: true,
  })
  .extend({ except: z.array(idSchema).optional().describe("Its skills that were removed here, and stay out.") });

export const lockSchema = z
  .looseObject({
    lockVersion: z.literal(LOCK_VERSION),
    catalogs: z
      .array(followedCatalogSchema)
      .optional()
      .describe("The catalogs that were installed with --all. An update installs their new skills."),
    packs: z
      .record(z.string(), z.array(idSchema))
      .optional()
      .describe("The members that each pack has offered so far. An update installs only those that are new."),
    skills: z.record(idSchema, lockedSkillSchema),
  })
  .meta({ title: LOCK_FILE });

export type LockedSkill = z.infer<typeof lockedSkillSchema>;
export type FollowedCatalog = z.infer<typeof followedCatalogSchema>;
