import { counted, someOf } from "../../catalog/base/text.ts";
import type { Candidate, Explanation, Place, Verdict } from "../../catalog/search/prompt/explain.ts";

const MAX_WORDS_SHOWN = 12;
/** About what one specific word adds to a fit, once the description or an example has it. */
const FIT_PER_WORD = 6;
const ENOUGH_EXAMPLES = 5;

const VERDICTS: Record<Verdict, string> = {
  named: "is suggested, because the prompt names it",
  fits: "is suggested",
  "runner-up": "is suggested, because it is close to a skill that fits",
  "too weak": "is not suggested",
  outranked: "is not suggested, because other skills match better",
  refused: "is not suggested, because the prompt refuses it",
  "ruled out": "is not suggested, because its description rules this out",
  "manual only": "is never suggested, because it is only for when the user asks",
  deprecated: "is never suggested, because it is deprecated",
};

const PLACES: Record<Place, string> = {
  description: "In its name, description or tags",
  examples: "In its examples",
  exclusions: "In what it says it is not for",
  instructions: "Only in its instructions, which count for little",
  missing: "Not in it",
};

/** What `search --explain` prints. */
export function explanationText(explanation: Explanation): string {
  const { suggested, candidates, words, unknownWords, corrections, notARequest, minFit } = explanation;
  if (notARequest === "approval") return "This prompt approves of work and asks for none, so it brings up no skill.";
  if (notARequest === "notice")
    return "This is a notice from the agent and not a user's message, so it brings up no skill.";
  if (words.length === 0 && candidates.every(({ verdict }) => verdict === "too weak")) {
    return "This prompt brings up no skill: it is all small talk, with no word that names a subject.";
  }
  const summary = [
    `This prompt brings up ${suggested.length > 0 ? suggested.join(", ") : "no skill"}.`,
    ...Object.entries(corrections).map(([typed, meant]) => `Read "${typed}" as "${meant}".`),
    ...(unknownWords.length > 0 ? [`No skill has these words: ${someOf(unknownWords, MAX_WORDS_SHOWN)}.`] : []),
  ];
  const sections = [summary, ...candidates.map((candidate) => linesOn(candidate, minFit)), adviceOn(explanation)];
  return sections.map((lines) => lines.join("\n")).join("\n\n");
}

function linesOn({ id, verdict, fit, words, withoutExample }: Candidate, minFit: number): string[] {
  const lines = [`${id} ${VERDICTS[verdict]}.`];
  if (fit !== null && verdict !== "named" && verdict !== "refused") {
    const wordsShort = counted(Math.ceil((minFit - fit) / FIT_PER_WORD), "more matching word");
    lines.push(`  Its fit is ${fit}, and ${minFit} is needed${verdict === "too weak" ? `: about ${wordsShort}` : ""}.`);
  }
  for (const [place, label] of Object.entries(PLACES)) {
    const found = words[place as Place];
    if (found) lines.push(`  ${label}: ${someOf(found, MAX_WORDS_SHOWN)}`);
  }
  if (withoutExample) {
    const outcome = withoutExample.isSuggested ? "still comes up" : "does not come up";
    lines.push(`  The prompt is one of its examples. Without that one, as the gate tests it, the skill ${outcome}.`);
  }
  return lines;
}

function adviceOn({ suggested, candidates, unknownWords }: Explanation): string[] {
  const advice = ["What would help:"];
  const close = candidates.find(({ verdict }) => verdict === "too weak" || verdict === "outranked");
  const ruledOut = candidates.find(({ verdict }) => verdict === "ruled out");
  if (ruledOut) advice.push(`- If ${ruledOut.id} should come up, reword what its description says it is not for.`);
  if (close && suggested.length === 0) {
    const { id, exampleCount, words } = close;
    const more =
      exampleCount < ENOUGH_EXAMPLES ? ` It has ${counted(exampleCount, "example")}, and five work well.` : "";
    advice.push(`- If ${id} should come up, add this prompt to its evals/evals.json.${more}`);
    const lacking = [...(words.instructions ?? []), ...(words.missing ?? [])];
    if (lacking.length > 0)
      advice.push(`- Or use these words in its description, where they suit it: ${someOf(lacking, MAX_WORDS_SHOWN)}.`);
  }
  const which = candidates.length > 0 ? "another skill" : "a skill";
  const orWords = unknownWords.length > 0 ? ", or use the prompt's words in its description" : "";
  advice.push(`- To bring up ${which}, add this prompt to that skill's evals/evals.json${orWords}.`);
  if (suggested.length > 0)
    advice.push(`- To keep a skill out, end its description with "Not for" and the prompt's subject.`);
  return advice;
}
