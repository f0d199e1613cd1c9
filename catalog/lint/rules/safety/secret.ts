import { tokensIn } from "../../../model/secret-patterns.ts";
import { noise, withFiles, withKeys } from "../../../read/lint-rules/examples.ts";
import { defineRule } from "../../rule.ts";
import { type Hit, problemsIn, type View } from "../../scan/decodings.ts";

export const secret = defineRule("file", {
  id: "safety/secret",
  severity: "error",
  summary: "A file holds an access token or API key.",
  explanation:
    "Whoever can read the catalog could use it. Tokens are known by their issuers' formats: AWS, GitHub, GitLab, " +
    "Anthropic, OpenAI, Slack, Stripe, Google, npm and some thirty more. Placeholders and vendors' documented " +
    "examples pass. A finding names the kind of token and never its text.",
  examples: () => ({
    fires: [
      withFiles({ "scripts/fetch.sh": `TOKEN=ghp_${noise(36)}\n` }),
      withKeys("metadata:", `  key: "\\x67hp_${noise(36)}"`),
    ],
    passes: ["export API_KEY=sk-your-key-here", `GITHUB_TOKEN=ghp_${"x".repeat(36)}`, `AKIA${"IOSFODNN7"}EXAMPLE`],
  }),
  check: (file) => problemsIn(file, findTokens),
});

function* findTokens({ text }: View): Generator<Hit> {
  for (const { offset, kind } of tokensIn(text)) {
    yield {
      offset,
      message: `This looks like a real secret: ${kind}.`,
      hint: "Revoke it, since git history keeps it, and read it from an environment variable instead.",
    };
  }
}
