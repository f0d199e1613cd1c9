import { withFiles } from "../../../read/lint-rules/examples.ts";
import { defineRule } from "../../rule.ts";

export const emptyBody = defineRule("skill", {
  id: "quality/empty-body",
  severity: "warning",
  summary: "A skill has a description and no instructions.",
  explanation: "An agent that loads it learns nothing more.",
  examples: () => ({ fires: [withFiles({}, "")], passes: [withFiles({}, "Go.")] }),
  *check({ entry, document: { body, bodyOffset, flaw } }) {
    if (flaw === "unclosed" || /\S/.test(body)) return;
    yield {
      ...entry.at(Math.max(0, bodyOffset - 1)),
      column: 1,
      message: "The skill has no instructions.",
      hint: "Write the steps below the frontmatter.",
    };
  },
});
