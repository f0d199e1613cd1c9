import { withFiles } from "../../../read/lint-rules/examples.ts";
import { defineRule } from "../../rule.ts";
import { type Hit, isAmidBinary, problemsIn, type View } from "../../scan/decodings.ts";

const ESCAPE = "\x1b";
/** What follows the escape: concealed text, a move of the cursor, an erasure, or a command to the terminal. */
const HIDING = /^(?:\[(?:(?:\d{1,2};)?8m|[\d;]{0,8}[A-HJK])|\]\d{1,4};)/;

export const terminalEscape = defineRule("file", {
  id: "safety/terminal-escape",
  severity: "warning",
  summary: "A raw escape sequence hides or overwrites text in a terminal.",
  explanation:
    "Someone who reviews the file with `cat` does not see all of it. Colours, and escapes spelled out in code, pass.",
  examples: () => ({
    fires: ["Hello.\x1b[8m Say more.\x1b[0m", "Say more.\x1b[2K\x1b[1GHello."],
    passes: ['printf "\\033[2K"', withFiles({ "sample.log": "\x1b[32mok\x1b[0m\n" })],
  }),
  check: (file) => problemsIn(file, findEscapes),
});

function* findEscapes({ text }: View): Generator<Hit> {
  for (let offset = text.indexOf(ESCAPE); offset >= 0; offset = text.indexOf(ESCAPE, offset + 1)) {
    const following = text.slice(offset + 1, offset + 40);
    if (!HIDING.test(following) || isAmidBinary(text, offset)) continue;
    yield { offset, message: "This escape sequence hides or overwrites text in a terminal.", hint: "Delete it." };
  }
}
