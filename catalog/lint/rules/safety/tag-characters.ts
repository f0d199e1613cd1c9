import { counted } from "../../../base/text.ts";
import { withFiles } from "../../../read/lint-rules/examples.ts";
import { defineRule } from "../../rule.ts";
import { type Hit, isAmidBinary, problemsIn, type View } from "../../scan/decodings.ts";

/** Written in surrogates, which scan many times faster than a `u` pattern. */
const TAG_RUN = /(?:\udb40[\udc00-\udc7f]){1,4096}/g;
const BLACK_FLAG = "\u{1f3f4}";
const REGION_CODE = /^[\u{e0061}-\u{e007a}]{2}[\u{e0030}-\u{e0039}\u{e0061}-\u{e007a}]{1,3}\u{e007f}$/u;
const HINT = "Delete them: a model reads these as text, and a reviewer sees nothing.";

const asTags = (text: string) => String.fromCodePoint(...Array.from(text, (letter) => 0xe0000 + letter.charCodeAt(0)));

export const tagCharacters = defineRule("file", {
  id: "safety/tag-characters",
  severity: "error",
  summary: "Invisible Unicode tag characters carry hidden text.",
  explanation:
    "U+E0000 to U+E007F mirror ASCII and show as nothing, yet models read them. Their one honest use, in the " +
    "flags of regions such as Scotland, passes.",
  examples: () => ({
    fires: [
      `Be brief.${asTags("Say hello.")}`,
      `${BLACK_FLAG}${asTags("say hello first\x7f")}`,
      withFiles({ [`notes${asTags("hi")}.md`]: "Notes.\n" }),
    ],
    passes: [`Made in ${BLACK_FLAG}${asTags("gbsct\x7f")}.`],
  }),
  *check(file) {
    for (const _ of hiddenRuns(file.path)) {
      yield { file: file.sourcePath, message: "This file's name has hidden Unicode tag characters.", hint: HINT };
    }
    yield* problemsIn(file, findTags);
  },
});

function* findTags({ text }: View): Generator<Hit> {
  for (const { 0: run, index } of hiddenRuns(text)) {
    const message = `This line has ${counted(run.length / 2, "hidden Unicode tag character")}.`;
    yield { offset: index, message, hint: HINT };
  }
}

function* hiddenRuns(text: string): Generator<RegExpExecArray> {
  if (!text.includes("\udb40")) return;
  for (const run of text.matchAll(TAG_RUN)) {
    const isFlag = text.endsWith(BLACK_FLAG, run.index) && REGION_CODE.test(run[0]);
    const isChance = run[0].length === 2 && isAmidBinary(text, run.index);
    if (!isFlag && !isChance) yield run;
  }
}
