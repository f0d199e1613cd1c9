import type { Skill } from "../../../schema/manifest.ts";
import type { Catalog } from "../../model/catalog.ts";
import { isCodexSettings } from "../../model/markers.ts";

/** An id that cannot be an ordinary word: `/tdd` at the start, `$tdd`, "the tdd skill", or one with a hyphen. */
const NAMED = /^\/([\w/-]+)|\$([\w/-]+)|(?<![\w/.-])([\w/-]+)(?=`? skill\b)|(?<![\w/.-])(\w+-[\w-]+)(?![\w/-]|\.\w)/g;

/** The same, as a request to start it: `/ops:deploy` first, `$deploy`, "the deploy skill", or "run wipe-staging". */
const STARTED =
  /^\/([\w/:-]+)|(?<!\w)\$([a-z][\w/:-]*)|(?<![\w/.-])([\w/:-]+)(?=`? [Ss]kill\b)|(?:^|\b(?:[Rr]un|[Uu]se|[Ss]tart|[Ll]oad|[Ii]nvoke) `?)(\/[\w:-]+|\w+-[\w-]+)(?![\w/-]|\.\w)/g;

/** Words after which a skill's name is a refusal. "Why not" and "can't do it without" ask for the skill. */
const REFUSING = new RegExp(
  String.raw`\b(?:(?<!\bwhy )(?:do ?n['’]?t|not|never|no need|stop|quit)(?: (?:want|need|like|you|to|ever|even|bother(?: with)?|us(?:e|ing)|load(?:ing)?|run(?:ning)?|invok(?:e|ing)|apply(?:ing)?|call(?:ing)?|follow(?:ing)?|suggest(?:ing)?|offer(?:ing)?|trigger(?:ing)?|for|with))*` +
    String.raw`|(?<!(?:n['’]?t|not|never|why)\b[^.,;!?]{0,40})(?:without|skip|ignore|avoid|forget(?: about)?|disable|leave out|except|instead of|rather than|anything but|no(?: more)?)(?: using| loading| running)?) `,
  "gi",
);
/** One name in a list of them: "the `rotate-keys` skill, or". It may be typed as up to four words. */
const BEFORE_NAME = /^(?:(?:the|that|this|any|an?|your|our|my|skill) )*["'`“‘]?([$/]?)/i;
const NAME_WORDS = /^[\w/:-]+(?: [\w-]+){0,3}/;
const AFTER_NAME = /^["'`”’]?( skills?\b)?(,? (?:or|and|nor) |, )?/i;
/** "The tdd skill is not needed." */
const NOT_NEEDED =
  /([\w/-]+)["'`]?(?: skill)? (?:is(?: not|n['’]?t) (?:needed|wanted|relevant|necessary)|should(?: not|n['’]?t) be used)/gi;
const ALL_SKILLS = /^skills?(?=\s*(?:$|[.,;:!)]|(?:for|here|please|on|this|needed|at all|now)\b))/i;

export interface Names {
  /** In the order of the text. */
  asked: Skill[];
  /** The manual-only skills among them, each of which the user plainly tells the agent to start. */
  started: Skill[];
  refused: Set<Skill>;
  refusesAll: boolean;
  /** The text without its refusals, whose words must not bring up a similar skill. */
  rest: string;
}

/** The skills that a user's own words ask for or refuse by name. */
export function readNames(text: string, catalog: Catalog): Names {
  const refused = new Set<Skill>();
  let refusesAll = false;
  let rest = text;
  const blank = (start: number, end: number) => rest.slice(0, start) + " ".repeat(end - start) + rest.slice(end);
  for (const { 0: words, index } of text.matchAll(REFUSING)) {
    const start = index + words.length;
    refusesAll ||= ALL_SKILLS.test(text.slice(start, start + 40).replace(/^(?:any|an?) /i, ""));
    const { skills, length } = listAt(text.slice(start, start + 400), catalog);
    for (const skill of skills) refused.add(skill);
    if (skills.length > 0) rest = blank(index, start + length);
  }
  for (const { 0: words, 1: name = "", index } of text.matchAll(NOT_NEEDED)) {
    const skill = /-| skill/.test(words) && catalog.find(name.toLowerCase());
    if (!skill) continue;
    refused.add(skill);
    rest = blank(index, index + words.length);
  }
  const namesBy = (pattern: RegExp, within: string) =>
    Array.from(within.matchAll(pattern), (groups) => groups.slice(1).join("").toLowerCase());
  const started = namesBy(STARTED, rest)
    .flatMap((name) => catalog.find(name.replace(/^\/|:$/g, "")) ?? [])
    .filter(mayBeManual);
  const named = namesBy(NAMED, rest.toLowerCase()).flatMap((name) => catalog.get(name) ?? []);
  const asked = [...new Set([...started, ...named])];
  return { asked, started, refused, refusesAll, rest };
}

/** An older manifest does not know Codex's spelling. */
const mayBeManual = ({ manualOnly, files }: Skill) => manualOnly || files.some(isCodexSettings);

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
