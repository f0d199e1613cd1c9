// To read a refusal into a request costs little, since the model still sees the name. So these lean towards refusing.
import { anyOf } from "../words.ts";

/** After one of these words a negation no longer refuses: "don't forget", "not sure how", "don't wait and". */
const TURN = anyOf(
  /(?:forget|skip|ignore|hesitate|mind|know|see|get|think|understand|remember|sure|only|just|yet|without)\b/,
  /(?:and|but|so|then|because|if|unless|until|when|while|before|after|how|why|what|whether)\b/,
);
/** These refuse a name that follows within a few words. */
const NEGATION = anyOf(
  /(?:do ?|should|must|need|wo|you (?:did|ca))n'?t|you cannot|not|never|no (?:need|circumstances)|stop|quit|refrain/,
  /nicht|kein\w*|niet|geen|pas|no (?:uses|usar|utili\w+)|n[ãa]o|non|nie|не/,
);
/** These refuse the name that comes next. */
const DISMISSAL = anyOf(
  /without|w\/o|skip|ignore|avoid|exclude|omit|bypass|drop|unload|forget(?: about)?|disable|turn off|hold off on/,
  /enough with|leave(?: out)?|away from|clear of|except|neither|instead of|(?:rather|other) than|anything but/,
  /no(?: more)?|ohne|sans|sin|sem|senza|zonder|bez|без/,
);
const BEFORE_NAME = anyOf(
  /the|that|this|all|any(?: of)?|an?|your|our|my|skills?|called|named|using|loading|running/,
  /de[nm]?|l[ae]|[ei]l|o|usare?|utiliser/,
);
/** "Why not" and "shouldn't you" ask for the skill, and "does not" reports a fault. */
const NEGATED = String.raw`(?<!\p{L}|\b(?:why|does|did|has|have|can|could) )${NEGATION}(?! you | we )(?:,[^,.]{1,30},)?(?: (?!${TURN})[\p{L}']+){0,5}`;
/** "Can't do it without" asks for the skill. */
const DISMISSED = String.raw`(?<!\p{L}|(?:n'?t|not|never|why)\b[^.,;!?]{0,40})${DISMISSAL}|(?:(?<!能)不要?|[别勿])(?:使?用|加载)`;

const REFUSAL_BEFORE = new RegExp(String.raw`(?:${NEGATED}|${DISMISSED})(?: ${BEFORE_NAME})*(?: ?'?|:[\s'-]+)$`, "iu");
const REFUSAL_AFTER = new RegExp(
  `^${anyOf(
    /(?: \w+)?(?: not|n'?t) (?:needed|wanted|relevant|necessary|what|apply|help|(?:to )?be used)/,
    / is (?:irrelevant|unnecessary|useless|off limits|(?:the )?wrong)/,
    /\W+(?:no(?: thanks)?(?=$|[.!])|(?:but |please )*(?:do ?n'?t|do not|never) (?:use|load|run) it)/,
    /(?: \p{L}+){0,2} (?:nicht|niet|kullanma)\b/u,
    /[^。、,.!?]{0,10}(?:使わ[なず]|使用しな|は不要|なしで|지 ?마|말고|없이)/,
  )}`,
  "iu",
);

/** The farthest that a refusal stands from the name. */
const REACH = 120;

/** If the words around `text.slice(start, end)` refuse it: where the refusal starts and ends. */
export function refusalAround(text: string, start: number, end: number): [number, number] | undefined {
  const before = REFUSAL_BEFORE.exec(text.slice(Math.max(0, start - REACH), start))?.[0];
  if (before) return [start - before.length, end];
  const after = REFUSAL_AFTER.exec(text.slice(end, end + REACH))?.[0];
  return after ? [start, end + after.length] : undefined;
}

const ANY_SKILL = /\bskills?(?= *(?:$|[.,;:!)]|(?:for|here|please|bitte|on|this|needed|at all|now|suggestions)\b))/gim;

/** "No skills for this one", but not "don't write a skill for it". */
export function refusesAllSkills(text: string): boolean {
  return [...text.matchAll(ANY_SKILL)].some(({ 0: word, index }) => {
    const refusal = refusalAround(text, index, index + word.length);
    return refusal && !/\b(?:write|have|has|make|create|add|edit)\b/i.test(text.slice(...refusal));
  });
}

/**
 * A clause that says what not to do: "Don't run a migration", or "no migration needed". A complaint ("don't like it") is
 * none, nor is a limit that a skill may enforce ("don't touch the code").
 */
export const PROHIBITION = new RegExp(
  String.raw`(?<=^|[.,;!?(]\s?|\b(?:but|and) )(?:please )?(?:(?:do ?n'?t|do not|no need to)(?! (?:have|like|want|trust|touch|change|edit|let)\b)(?: (?!${TURN})[\w'-]+)+|no(?: [\w-]+){1,4} (?:needed|required))`,
  "gim",
);
