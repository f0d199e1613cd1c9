import { estimateTokens } from "../../../base/estimate-tokens.ts";
import { counted, positionAt } from "../../../base/text.ts";
import type { Rule } from "../../rule.ts";

const MAX_LINES = 500;
const MAX_TOKENS = 5000;

export const oversizedBody: Rule = {
  id: "quality/oversized-body",
  severity: "warning",
  summary: "The instructions are longer than the standard advises.",
  explanation:
    `An agent pays for the whole body each time that it loads the skill. The standard advises ${MAX_LINES} lines ` +
    `and ${counted(MAX_TOKENS, "token")} at most, with detail in files that are read on demand.`,
  examples: () => ({
    fires: ["Step.\n".repeat(MAX_LINES + 1), "tide ".repeat(2 * MAX_TOKENS)],
    passes: ["Step.\n".repeat(MAX_LINES - 10)],
  }),
  *checkSkill({ entry, document: { body, bodyOffset } }) {
    const trimmed = body.trim();
    const lines = positionAt(trimmed, trimmed.length).line;
    const tokens = estimateTokens(body);
    if (lines <= MAX_LINES && tokens <= MAX_TOKENS) return;
    yield {
      ...entry.at(bodyOffset),
      message: `The instructions come to ${counted(lines, "line")} and about ${counted(tokens, "token")}.`,
      hint: `Aim for ${MAX_LINES} lines and ${counted(MAX_TOKENS, "token")}: move detail into linked files.`,
    };
  },
};
