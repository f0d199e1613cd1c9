import * as z from "zod";

export const severitySchema = z.enum(["error", "warning"]);

export const findingSchema = z.object({
  rule: z.string(),
  severity: severitySchema,
  file: z.string().describe("Relative to the source. A member of an archive follows the archive's own path."),
  line: z.int(),
  column: z.int(),
  message: z.string(),
  hint: z.string(),
  omission: z
    .string()
    .optional()
    .describe("Set when the file or folder, or something that it names, is missing from what is served. It says why."),
  cause: z.string().optional().describe("Findings of one rule that have the same value here have one cause."),
});

export type Severity = z.infer<typeof severitySchema>;
export type Finding = z.infer<typeof findingSchema> & {
  /** It is dropped unless a config makes its rule an error, so no output has this key. */
  isHarmless?: boolean;
};
