import type { Skill } from "../../../schema/manifest.ts";
import type { Catalog } from "../../model/catalog.ts";

/** After one of these words a negation no longer refuses: "don't forget", "not sure how", "don't wait and". */
const TURN = String.raw`(?:forget|skip|ignore|hesitate|mind|know|see|get|think|understand|remember|sure|only|just|yet|without|and|but|so|then|because|if|unless|until|when|while|before|after|how|why|what|whether)\b`;
/** Refuses a name that follows within a few words. "Why not" asks for the skill, and "does not" reports a fault. */
const NEGATION = String.raw`(?<!\b(?:why|does|did|has|have|can|could) )(?:(?:do ?|should|must|need|wo|you (?:did|ca))n['’]?t|you cannot|not|never|no (?:need|circumstances)|stop|quit|refrain)\s(?<between>(?:(?!${TURN})[\w'’]+\s){0,5})`;
/** Refuses the name that comes next. "Can't do it without" asks for the skill. */
const DISMISSAL = String.raw`(?<!(?:n['’]?t|not|never|why)\b[^.,;!?]{0,40})(?:without|w/o|skip|ignore|avoid|exclude|forget(?: about)?|disable|leave(?: out)?|away from|except|neither|instead of|(?:rather|other) than|anything but|no(?: more)?|ohne|sans|sin|sem|senza|zonder)(?: using| loading| running| usar| utiliser)?\s`;
const REFUSING = new RegExp(String.raw`\b(?:${NEGATION}|${DISMISSAL})|(?:不要|别)使?用 ?`, "gi");
/** "The tdd skill is not needed." */
const NOT_NEEDED =
  /(?<![\w/-])([\w/-]+)["'`]?(?: skill)? (?:(?:is|does|should)(?: not|n['’]?t) (?:needed|wanted|relevant|necessary|what|apply|be used)|is (?:irrelevant|unnecessary))/gi;
const ALL_SKILLS = /^(?:any |an? )?skills?(?=\s*(?:$|[.,;:!)]|(?:for|here|please|on|this|needed|at all|now)\b))/i;

/**
 * A clause that says what not to do: "Don't run a migration", or "no migration needed". A complaint ("don't like it") is
 * none, nor is a limit that a skill may enforce ("don't touch the code").
 */
const PROHIBITION = new RegExp(
  String.raw`(?<=^|[.,;!?(]\s?|\b(?:but|and) )(?:please )?(?:(?:do ?n['’]?t|do not|no need to)(?! (?:have|like|want|trust|touch|change|edit|let)\b)(?: (?!${TURN})[\w'’-]+)+|no(?: [\w-]+){1,4} (?:needed|required))`,
  "gim",
);

/** One name in a list of them: "the `rotate-keys` skill, or". It may be typed as up to four words. */
const BEFORE_NAME = /^(?:(?:the|that|this|any|an?|your|our|my|skill|called|named) )*["'`“‘]?([$/]?)/i;
const NAME_WORDS = /^[\w/:-]+(?: [\w-]+){0,3}/;
const AFTER_NAME = /^["'`”’]?( skills?\b)?(,? (?:or|and|nor) |, )?/i;
const MAX_LIST = 400;

export interface Refusals {
  refused: Set<Skill>;
  refusesAll: boolean;
  /** The text without its refusals, whose words must not bring up a similar skill. */
  rest: string;
}

/** What a user's own words say not to use or do. */
export function readRefusals(written: string, catalog: Catalog): Refusals {
  const text = written.replaceAll("*", "").replace(/[ \t]+/g, " ");
  const refused = new Set<Skill>();
  let refusesAll = false;
  let rest = text;
  function refuse(skills: Skill[], start: number, end: number): void {
    for (const skill of skills) refused.add(skill);
    if (skills.length > 0) rest = rest.slice(0, start) + " ".repeat(end - start) + rest.slice(end);
  }
  for (const { 0: words, index, groups } of text.matchAll(REFUSING)) {
    const end = index + words.length;
    for (let start = end - (groups?.between?.length ?? 0); start <= end; start++) {
      if (start < end && /\S/.test(text[start - 1] ?? "")) continue;
      const following = text.slice(start, start + MAX_LIST);
      const { skills, length } = listAt(following, catalog);
      refuse(skills, index, start + length);
      refusesAll ||= ALL_SKILLS.test(following) && !/\b(?:write|have|has|make|create|add|edit)\b/i.test(words);
    }
  }
  for (const { 0: words, 1: name = "", index } of text.matchAll(NOT_NEEDED)) {
    const skill = /-| skill/.test(words) && catalog.find(name.toLowerCase());
    if (skill) refuse([skill], index, index + words.length);
  }
  return { refused, refusesAll, rest: rest.replace(PROHIBITION, "") };
}

/** The skills that a text starts by listing, and how many characters that takes. */
function listAt(text: string, catalog: Catalog): { skills: Skill[]; length: number } {
  const [before = "", sigil] = BEFORE_NAME.exec(text) ?? [];
  const words = NAME_WORDS.exec(text.slice(before.length))?.[0].split(" ") ?? [];
  for (let count = words.length; count > 0; count--) {
    const name = words.slice(0, count).join("-").toLowerCase();
    const skill = catalog.find(name.replace(/^.*:/, ""));
    if (!skill) continue;
    const [after = "", saysSkill, continues] = AFTER_NAME.exec(text.slice(before.length + name.length)) ?? [];
    const length = before.length + name.length + after.length;
    const others = continues ? listAt(text.slice(length), catalog) : { skills: [], length: 0 };
    // "No pdf opens" refuses nothing: a name that is ordinary words needs a sign that it means the skill.
    const isName = sigil || saysSkill || /skill|[`"]/i.test(before) || words[0]?.includes("-") || others.length > 0;
    if (isName) return { skills: [skill, ...others.skills], length: length + others.length };
  }
  return { skills: [], length: 0 };
}
