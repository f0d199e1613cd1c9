import { SMALL_TALK, wordsIn } from "../../catalog/search/words.ts";

/** Model-written, and about nothing that a catalog covers. */
const SMALL_TALKS = [
  "Sorry for the delay, I was at the dentist all morning and then my train was cancelled. Anyway, I'm back at my desk.",
  "Good afternoon! We took the kids to the lake and it rained the whole time, so we played board games in the cabin. " +
    "My sister is visiting next month, which means I have to finally paint the guest room.",
  "Some background first. Our office moved to the third floor last week, the printer still isn't connected, and my " +
    "neighbour is on leave until the 14th. I have a meeting at three, so I don't have much time.",
];

const FRAMES = ["main", "dispatch", "handle", "load", "parse", "render"];
const TRACES = [
  [
    "Traceback (most recent call last):",
    ...FRAMES.map(
      (name, at) => `  File "/srv/app/${name}.py", line ${at}, in ${name}\n    return self.${name}(request)`,
    ),
    "KeyError: 'user_id'",
  ],
  [
    "TypeError: Cannot read properties of undefined (reading 'map')",
    ...FRAMES.map((name, at) => `    at ${name} (/srv/web/node_modules/react-dom/cjs/react-dom.js:${at}:18)`),
  ],
].map((lines) => lines.join("\n"));

/** Ways to rewrite a prompt that should not change the answer. `at` is the prompt's place in its file. */
export const VARIANTS: Record<string, (prompt: string, at: number) => string> = {
  "After a paragraph of small talk": (prompt, at) => `${SMALL_TALKS[at % SMALL_TALKS.length]} ${prompt}`,
  "Beside a stack trace": (prompt, at) => {
    const trace = TRACES[at % TRACES.length];
    return at % 3 === 0 ? `${prompt}\n${trace}` : `${trace}\n\n${prompt}`;
  },
};

/** The start of a prompt, up to this many words that are neither stop words nor small talk. */
export function firstWords(prompt: string, count: number): string {
  let seen = 0;
  const words = prompt.split(/\s+/).filter((word) => {
    const isKept = seen < count;
    if (wordsIn(word).some((part) => !SMALL_TALK.has(part))) seen++;
    return isKept;
  });
  return words.join(" ");
}
