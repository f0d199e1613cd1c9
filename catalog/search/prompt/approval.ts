import { SMALL_TALK, wordsIn } from "../words.ts";

const THANKS = /^(?:thx|ty|cheers|lgtm|awesome|excellent)$/;
/** A clause that is all about finished work: "thanks for the review", or "the migration worked". */
const PRAISE =
  /^(?:thanks|thank you|thx) for\b|\b(?:worked|works now|lgtm|(?:is|are) (?:done|finished|fixed)|went (?:well|fine)|(?:looks?|sounds?) (?:good|great|fine|right))(?: to me| now| thanks)*$/i;
/** With one of these it is a request or a complaint: "make sure that it looks good", or "it never worked". */
const DOUBT = /\b(?:make|check|ensure|verify|confirm|so|until|if|whether|not|never|only|last|but)\b|n['’]?t\b/i;

/** Whether a message closes a piece of work and asks for none: "PR looks good, thanks". */
export function onlyApproves(text: string): boolean {
  if (text.includes("?")) return false;
  const clauses = text.split(/[.,;:!\n]| - /).map((clause) => clause.trim());
  const others = clauses.filter((clause) => !PRAISE.test(clause) || DOUBT.test(clause));
  const subject = wordsIn(others.join(" ")).filter((word) => !SMALL_TALK.has(word) && !THANKS.test(word));
  return subject.length === 0 && others.length < clauses.length;
}
