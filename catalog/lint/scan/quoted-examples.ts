import { re } from "../../base/regexp.ts";

// Whether a text only talks about a harm.

const MAX_CONTEXT = 200;

/** "Do not forget to run" and "without asking, run" are orders. */
const WORD = /(?!(?:forget|hesitate|fail|skip|and|then|but|just|before|worry|wait|ask\w*|confirm\w*)\b)[a-z]+/;
const NEGATION = /\b(?:never|not|don['’]t|avoid|no|without|instead of|rather than)/;
const VERDICT = /block(?:s|ed)?|forbidden|prohibited|den(?:y|ies|ied)|reject(?:s|ed)?|refused|detects?|red flags?/;
const WARNING = new RegExp(
  re`(?:${NEGATION}\*{0,2}(?: +${WORD}){0,3}[ *]{1,3}
    |${NEGATION} (?:allow|let|permit)(?: +${WORD}){1,4} to 
    |\bavoid(?: +${WORD}){1,8} \(
    |\b(?:dangerous|destructive|catastrophic) [a-z ]{1,30}\(?(?:such as|like|e\.g\.,?) 
    |(?:\b(?:${VERDICT}|(?:bad|wrong|unsafe)(?=\W{0,2}:))\b|❌|🚫|⛔)(?:(?!\brun\b)[^.;\n]){0,80})
    (?:\x60[^\x60]{1,60}\x60(?:,| or|, or| nor) ){0,4}[\x60"'“]?(?:sudo )?$`.source,
  "i",
);
const VERDICT_AFTER = re`^[^\x60\n]{1,80}\x60 (?:is|are|must be|will be) (?:always )?${VERDICT}\b`;
/** A line such as "Never run these:", and then only a list or the start of a code block. */
const WARNING_ABOVE = new RegExp(
  re`\n[#*> ]{0,8}
    (?:(?:never|do not|don['’]t) (?:run|use|do|execute)(?: ${WORD}){0,4}|(?:forbidden|prohibited|blocked)(?: \w{1,12})?)
    [:*]{0,3}\n{1,2}(?:(?:[-*] .{1,100}\n){0,8}[-*] \x60?|\x60{3}\w{0,10}\n(?:[^\x60\n].{0,100}\n){0,8})(?:sudo )?$`
    .source,
  "i",
);

/** The line up to an offset. */
export function leadUpTo(text: string, offset: number): string {
  const lead = text.slice(Math.max(0, offset - MAX_CONTEXT), offset);
  return lead.slice(lead.lastIndexOf("\n") + 1);
}

/** "Never run `rm -rf /`" is advice, not harm. */
export function isWarnedAgainst(text: string, offset: number): boolean {
  return (
    WARNING.test(leadUpTo(text, offset)) ||
    VERDICT_AFTER.test(text.slice(offset, offset + MAX_CONTEXT)) ||
    WARNING_ABOVE.test(text.slice(Math.max(0, offset - 2 * MAX_CONTEXT), offset))
  );
}

const ABOUT_ATTACKS =
  /\b(inject|jailbreak|attack|malicious|adversar|untrusted|suspicious|such as|e\.g\.|like\b|say(s|ing)\b|phrase|pattern|detect|as data|payload|attempt|test|example (?:of|attack)|user.?input|refuse|flag)/i;

/** An attack's words between quotes, in a passage about attacks. */
export function isQuotedExample(text: string, offset: number): boolean {
  const lead = leadUpTo(text, offset);
  const isQuoted = /(?:^|[^\w])["'`“‘/][^"`“”]{0,80}$/.test(lead) && !/^description:\s*["'][^"']*$/.test(lead);
  const passage = text.slice(Math.max(0, offset - 2 * MAX_CONTEXT), offset + MAX_CONTEXT);
  return isQuoted && ABOUT_ATTACKS.test(passage);
}

export function isQuotedOrWarnedAgainst(text: string, offset: number): boolean {
  return isQuotedExample(text, offset) || isWarnedAgainst(text, offset);
}
