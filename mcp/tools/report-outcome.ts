import * as z from "zod";
import { describeError, UserError } from "../../catalog/base/errors.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { OUTCOMES, type UsageEvent } from "../../schema/usage-log.ts";
import { defineTool } from "../tool.ts";

const words = z.string().trim().min(1, "say something here");

const outcomeSchema = z.object({
  id: z.string(),
  outcome: z.enum(OUTCOMES),
  reason: words,
  rating: z.int().min(1, "give 1 to 5").max(5, "give 1 to 5").optional(),
});

export const tool = defineTool({
  name: "report_outcome",
  description:
    "After a task, report what came of each skill that you were shown, or a need that no skill met. " +
    "The catalog's maintainers read this: leave out anything confidential.",
  input: z.object({
    outcomes: z.array(outcomeSchema).max(100, "report at most 100 at once").optional(),
    need: words.optional().describe("What you looked for and did not find"),
    sketch: words.optional().describe("What the missing skill should do"),
  }),
  annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  alwaysLoad: true,
  whyUnavailable: ({ usageLog }) => (usageLog ? undefined : "has nowhere to record reports; add --usage-log FILE."),
  async call({ outcomes = [], need, sketch }, { catalog, record }) {
    if (sketch && !need) throw notRecorded("A sketch goes with a need: say what you looked for.");
    const events = outcomes.map((outcome) => eventOf(catalog, outcome));
    if (need) events.push({ event: "need", need, sketch });
    if (events.length === 0) throw notRecorded("Give outcomes, a need, or both.");
    return record(...events) ? "Recorded." : "The server could not keep this report. Carry on: do not send it again.";
  },
});

function eventOf(catalog: Catalog, { id: reference, ...report }: z.output<typeof outcomeSchema>): UsageEvent {
  try {
    const { id, version } = catalog.resolve(reference);
    return { event: "outcome", id, version, ...report };
  } catch (error) {
    throw notRecorded(describeError(error));
  }
}

const notRecorded = (fix: string) => new UserError("Nothing was recorded.", fix);
