import { estimateTokens } from "../../../base/estimate-tokens.ts";
import { counted, positionAt } from "../../../base/text.ts";
import { defineRule } from "../../rule.ts";

const ADVISED_LINES = 500;
const ADVISED_TOKENS = 5000;
/** One public skill in ten is past the advice, and their authors leave them so. */
const MAX_LINES = 2 * ADVISED_LINES;
const MAX_TOKENS = 2 * ADVISED_TOKENS;

export const oversizedBody = defineRule("skill", {
  id: "quality/oversized-body",
  severity: "warning",
  summary: "The instructions are over twice as long as the standard advises.",
  explanation:
    `An agent pays for the whole body each time that it loads the skill. The standard advises ${ADVISED_LINES} lines ` +
    `and ${counted(ADVISED_TOKENS, "token")} at most, with detail in files that are read on demand.`,
  examples: () => ({
    fires: ["Step.\n".repeat(MAX_LINES + 1), "tide ".repeat(2 * MAX_TOKENS)],
    passes: ["Step.\n".repeat(MAX_LINES - 10)],
  }),
  *check({ entry, document: { body, bodyOffset } }) {
    const trimmed = body.trim();
    const lines = positionAt(trimmed, trimmed.length).line;
    const tokens = estimateTokens(body);
    if (lines <= MAX_LINES && tokens <= MAX_TOKENS) return;
    yield {
      ...entry.at(bodyOffset),
      // A team either keeps to the advice or does not.
      cause: "length",
      message: `The instructions come to ${counted(lines, "line")} and about ${counted(tokens, "token")}.`,
      hint: `Aim for ${ADVISED_LINES} lines and ${counted(ADVISED_TOKENS, "token")}: move detail into linked files.`,
    };
  },
});
