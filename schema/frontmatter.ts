import * as z from "zod";
import { NAME_LENGTH, NAME_PATTERN } from "./names.ts";

/** The Agent Skills standard. Hosts add keys of their own, so unknown keys are allowed. */
export const frontmatterSchema = z
  .looseObject({
    name: z.string().max(NAME_LENGTH).regex(NAME_PATTERN).describe("The skill's id, equal to its folder's name."),
    description: z.string().max(1024).regex(/\S/).describe("What the skill does, and when to use it."),
    license: z.string().optional(),
    compatibility: z.string().min(1).max(500).optional().describe("What the skill needs from its environment."),
    metadata: z
      .record(z.string(), z.string())
      .optional()
      .describe("Strings only. The catalog reads version, tags (comma-separated), author, category and requires."),
    "allowed-tools": z.union([z.string(), z.array(z.string())]).optional(),
  })
  .meta({ title: "SKILL.md frontmatter" });
