import * as z from "zod";

export const sidecarSchema = z
  .looseObject({
    name: z.string().optional().describe("A display title. It does not set the id."),
    description: z.string().optional(),
    version: z.union([z.string(), z.number()]).optional(),
    tags: z.union([z.string(), z.array(z.union([z.string(), z.number()]))]).optional(),
    author: z.union([z.string(), z.looseObject({ name: z.string() })]).optional(),
    category: z.string().optional(),
    license: z.string().optional(),
    repository: z.union([z.string(), z.looseObject({ url: z.string() })]).optional(),
    files: z
      .array(z.string())
      .optional()
      .describe("Without a SKILL.md, the first of these holds the instructions. The default is README.md."),
  })
  .meta({ title: "Skill side-car" });
