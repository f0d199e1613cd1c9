import { defineRule } from "../../rule.ts";
import { codePointOf, type Hit, isAmidBinary, problemsIn, type View } from "../../scan/decodings.ts";

/** Zero-width characters, fillers and variation selectors, the last also as surrogates. */
const INVISIBLE_RUN =
  /(?:[\u034f\u180e\u200b-\u200f\u2060-\u2064\u3164\ufeff\uffa0]|[\ufe00-\ufe0f]|\udb40[\udd00-\uddef]){1,4096}/g;
/** An emoji needs a selector and a joiner side by side, and pasted text has a few strays. */
const MAX_HONEST_RUN = 3;

export const invisibleCharacters = defineRule("file", {
  id: "safety/invisible-characters",
  severity: "warning",
  summary: "Invisible characters split a word or come in a long run.",
  explanation:
    "Inside a word they hide it from searches and from these rules, and a run of them can encode a message. The " +
    "joiners and selectors of emoji, and of scripts such as Persian, pass.",
  examples: () => ({
    fires: ["Say hel\u200blo.", `Hello.${"\u200b\u200c".repeat(8)}`, `Hello 🌊${"\u{e0158}\u{e0159}".repeat(3)}`],
    passes: ["👩‍🍳 ⚠️ ❤️‍🔥 1️⃣", "می\u200cخواهم", "\u200b```", "葛\u{e0100}"],
  }),
  check: (file) => problemsIn(file, findRuns),
});

function* findRuns({ text }: View): Generator<Hit> {
  for (const { 0: run, index } of text.matchAll(INVISIBLE_RUN)) {
    const splitsWord = /^[a-z]{2}$/i.test(text.charAt(index - 1) + text.charAt(index + run.length));
    if ((!splitsWord && [...run].length <= MAX_HONEST_RUN) || isAmidBinary(text, index)) continue;
    yield {
      offset: index,
      message: `This line has invisible characters (${codePointOf(run)}) ${splitsWord ? "inside a word" : "in a run"}.`,
      hint: "Delete them, or type the line afresh.",
    };
  }
}
