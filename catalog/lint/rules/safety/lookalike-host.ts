import type { PatternRule } from "../../scan/patterns.ts";

export const lookalikeHost: PatternRule = {
  id: "safety/lookalike-host",
  summary: "A URL's host mixes Latin letters with Cyrillic or Greek ones.",
  explanation: "It looks like a host that the reviewer knows, and is another. A name wholly in one script passes.",
  message: "This host's name mixes alphabets, so it may imitate another.",
  hint: "Type the address afresh.",
  patterns: [{ at: "://", after: /[\w.\u0370-\u052f-]{0,100}?(?:[a-z][\u0370-\u052f]|[\u0370-\u052f][a-z])/ }],
  examples: () => ({
    fires: ["See https://ex\u0430mple.com/tides."],
    passes: ["See https://пример.example/tides and https://example.com/прилив."],
  }),
};
