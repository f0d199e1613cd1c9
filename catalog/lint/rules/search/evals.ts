import { defineRule } from "../../rule.ts";

export const evals = defineRule("change", {
  id: "search/evals",
  severity: "warning",
  summary: "The evals of a changed skill cannot be read, so they guard nothing.",
  explanation:
    "`evals/evals.json` may be a list of cases, or an object with such a list under a key such as `evals`. A case " +
    "is a string, or has a `prompt` or `query`.",
  *check({ evalProblems }) {
    for (const { reason, ...location } of evalProblems) {
      yield {
        ...location,
        message: `Not all of this file's prompts are checked: ${reason}.`,
        hint: 'Write it as {"evals": [{"prompt": "what a user would ask"}]}.',
      };
    }
  },
});
