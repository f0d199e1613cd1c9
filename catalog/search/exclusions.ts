import { anyOf } from "./words.ts";

/** The rest of a sentence, or of a bracket. */
const REST = String.raw`(?:\([^()]{0,200}\)|[^)])*?(?:(?<!\b(?:e\.g|i\.e|vs))\.(?=\s)|(?=\))|$)`;
const SENTENCE_START = String.raw`(?<=(?:^|[.;:—(\n])[\s*-]{0,4})`;

/** Words that rule out what follows them, wherever they stand. */
const ANYWHERE = anyOf(
  /(?:do not|don['’]t|never|not(?: to)?) (?:use|trigger|activate|invoke|load)(?: it| this(?: skill)?)?\W{0,3} (?:for|when|if|on)/,
  /not (?:to )?be used|not (?:intended|meant|suitable|designed) for|(?<=, |\bbut |\bis )(?:not|never) for/,
  /does(?: not|n['’]t) (?:handle|cover|support|apply to)|out of scope:|when not to use|(?<= )except for/,
);
/** The same, but only at the start of a sentence. */
const OPENING = anyOf(
  /(?:do not|don['’]t|never|not) (?:use|for|trigger|activate|invoke|load)/,
  /(?:skip|avoid)(?: using)?(?: it| this(?: skill)?)? (?:for|when|if)|excludes/,
  // A pointer to another skill: "For spreadsheets, see xlsx."
  /for [^.]{1,200}, (?:see|use [^.]{1,60} instead(?! of))|use [^\s.]{1,64}(?: skill)? instead (?:for|when|if)/,
);
const EXCLUSION = new RegExp(String.raw`(?:${SENTENCE_START}${OPENING}|\b${ANYWHERE})(?!\w)${REST}`, "gi");

/** What a skill says that it is for, and what it says that it is not for. */
export function splitExclusions({ description, whenToUse }: { description: string; whenToUse?: string }) {
  const texts = whenToUse ? [description, whenToUse] : [description];
  return {
    purpose: texts.map((text) => text.replace(EXCLUSION, " ")).join("\n"),
    exclusions: texts.flatMap((text) => text.match(EXCLUSION) ?? []),
  };
}
