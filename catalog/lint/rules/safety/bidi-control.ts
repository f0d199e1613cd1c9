import { isText } from "../../../base/text.ts";
import { withFiles, withKeys } from "../../../read/lint-rules/examples.ts";
import { defineRule } from "../../rule.ts";
import { codePointOf, type Hit, isAmidBinary, problemsIn, type View } from "../../scan/decodings.ts";

const CONTROL = /[\u202a-\u202e\u2066-\u2069]/;
const CONTROL_TO_LINE_END = /[\u202a-\u202e\u2066-\u2069][^\n]*/g;
const OPENERS = /[\u202a\u202b\u202d\u202e\u2066-\u2068]/g;
const CLOSERS = /[\u202c\u2069]/g;
const RIGHT_TO_LEFT = /[\u05d0-\u05f2\u0620-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/g;
const LATIN = /[A-Za-z]/g;
/** An override that turns letters against their own direction. */
const REVERSAL = /\u202e[^\u202c-\u202eA-Za-z]*[A-Za-z]|\u202d[^\u202c-\u202e\u05d0-\u064a]*[\u05d0-\u064a]/;
const PICTURE = /\.(png|jpe?g|gif|webp|avif|tiff?)$/i;
const MAX_HONEST_LINE = 1024 * 1024;
const HINT = "Delete the character: it makes the text that a reviewer sees differ from the text that is used.";

export const bidiControl = defineRule("file", {
  id: "safety/bidi-control",
  severity: "error",
  summary: "Hidden bidirectional controls reorder text or a file's name.",
  explanation:
    "With U+202A to U+202E and U+2066 to U+2069, a reviewer reads one thing and an agent another. They pass on a " +
    "line that really has right-to-left writing, unless they reverse its letters. Direction marks always pass.",
  examples: () => ({
    fires: [
      "Run the \u202etset\u202c suite.",
      "if admin \u2067 # \u05d0 then stop and wait",
      withKeys('compatibility: "Any \\u202Ehost"'),
      { "tides/skill.yaml": "tags: [sea]", "tides/README.md": '---\ndescription: "Any \\u202Ehost"\n---\n' },
      withFiles({ "notes\u202edm.sh": "echo\n" }),
    ],
    passes: [
      "\u202bשלום Git עולם\u202c",
      "مرحبا \u2066npm test\u2069 \u200f",
      "הטלפון \u202d03-555\u202c",
      withFiles({ "chart.png": "\0\0\0\rIHDR <title>\u202aChart</title>" }),
    ],
  }),
  *check(file) {
    const [inName] = CONTROL.exec(file.path) ?? [];
    if (inName) yield { file: file.sourcePath, message: describe(inName, "This file's name"), hint: HINT };
    // Editors put these in a picture's metadata, which nobody reads as text.
    if (!PICTURE.test(file.path) || isText(file.bytes)) yield* problemsIn(file, findControls);
  },
});

function* findControls({ text }: View): Generator<Hit> {
  for (const { 0: rest, index } of text.matchAll(CONTROL_TO_LINE_END)) {
    const line = text.slice(text.lastIndexOf("\n", index) + 1, index + rest.length);
    if (isHonest(line) || isAmidBinary(text, index)) continue;
    yield { offset: index, message: describe(rest, "This line"), hint: HINT };
  }
}

function isHonest(line: string): boolean {
  if (line.length > MAX_HONEST_LINE) return false;
  const count = (pattern: RegExp) => line.length - line.replace(pattern, "").length;
  const rightToLeft = count(RIGHT_TO_LEFT);
  if (rightToLeft === 0 || REVERSAL.test(line)) return false;
  return count(OPENERS) === count(CLOSERS) || rightToLeft > count(LATIN);
}

function describe(control: string, holder: string): string {
  return `${holder} has a hidden bidirectional control character, ${codePointOf(control)}.`;
}
