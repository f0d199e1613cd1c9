import * as z from "zod";

export const USAGE_LOG_VERSION = 1;

export const OUTCOMES = ["installed", "read", "rejected", "worked", "failed"] as const;

const line = {
  v: z.literal(USAGE_LOG_VERSION).describe("The version of this format. Always the line's first key."),
  time: z.iso.datetime({ offset: true }),
  subject: z.string().optional().describe("Who asked, as the identity provider names them. Only with sign-in."),
};

const skill = { id: z.string(), version: z.string().optional() };

const digest = z.string().optional().describe("The digest of the release.");

const pin = z.string().optional().describe("The digest that also covers its shared files, if it has any.");

const filters = { category: z.string().optional(), tag: z.string().optional(), author: z.string().optional() };

/** One line of a usage log. */
export const usageLineSchema = z
  .discriminatedUnion("event", [
    z
      .object({ ...line, event: z.literal("search"), query: z.string(), ...filters, hits: z.array(z.string()) })
      .describe("A search, with the ids of its first hits."),
    z
      .object({
        ...line,
        event: z.literal("miss"),
        query: z.string(),
        ...filters,
        hits: z.array(z.string()).optional(),
      })
      .describe("A search that found nothing, or only these weak hits."),
    z
      .object({ ...line, event: z.literal("suggestion"), ids: z.array(z.string()) })
      .describe("The skills that were suggested for a user's prompt. The prompt is never logged."),
    z
      .object({
        ...line,
        event: z.literal("load"),
        ...skill,
        digest,
        pin,
        via: z.enum(["tool", "resource", "install"]),
      })
      .describe("A skill's instructions were handed over."),
    z
      .object({
        ...line,
        event: z.literal("outcome"),
        ...skill,
        outcome: z.enum(OUTCOMES),
        reason: z.string(),
        rating: z.int().min(1).max(5).optional(),
      })
      .describe("What an agent says came of a skill."),
    z
      .object({ ...line, event: z.literal("need"), need: z.string(), sketch: z.string().optional() })
      .describe("A need that an agent says no skill met."),
  ])
  .meta({ title: "A line of a Skillquay usage log" });

export type UsageLine = z.infer<typeof usageLineSchema>;
export type Outcome = (typeof OUTCOMES)[number];

type WithoutEnvelope<Line> = Line extends unknown ? Omit<Line, "v" | "time"> : never;
export type UsageEvent = WithoutEnvelope<UsageLine>;
