import type { Skill } from "../../../schema/manifest.ts";
import type { Catalog } from "../../model/catalog.ts";
import { isCodexSettings } from "../../model/markers.ts";
import { PROHIBITION, refusalAround, refusesAllSkills } from "./refusals.ts";

/** A word that is no part of a path or of a file's name, with any signs that it is a skill's name. */
const WORD =
  /(?<label>\bskill )?(?<quote>')?(?<![\w/.$-])(?<sigil>[$/])?(?<name>\w(?:[\w/:-]{0,128}\w)?)(?![\w/-]|\.\w)'?(?=(?<suffix> skills?\b)?)/gi;
const NAME_AS_WORDS = /\b(?:\w{1,40} ){1,3}\w{1,40}(?='? skill\b)/gi;
const LIST_SEPARATOR = /^(?:,|,? (?:or|and|nor)|\n-) (?:the )?$/i;

const ORDER = /\b(?:run|use|start|load|invoke|execute) (?:the )?$/i;
/** What stands before or after a name when the user talks about a skill: "what does the deploy skill do?" */
const ABOUT_BEFORE =
  /(?:(?:^|[.,;!?\n] ?)(?:>|(?:what|why|who|where|how|is|was|did|does|should (?:i|we))\b)|\b(?:(?:if|before) (?:i|we|you)|says|said|tried)\b)[^.,;!?\n]*$|\b(?:edit|fix|update|delete|remove|rename|review|explain|describe) (?:the |our |my )?$/i;
const ABOUT_AFTER = /^(?:'?s| is| was| has| failed| broke)\b/;

interface Mention {
  skill: Skill;
  start: number;
  end: number;
  /** Without a sign, an id such as "review" is only a word. */
  hasSign: boolean;
  asks: boolean;
  starts: boolean;
}

/** The skills that a user's own words ask for or refuse by name, in the order of the text. */
export function readNames(written: string, catalog: Catalog) {
  const text = tidied(written, catalog);
  const wanted: Mention[] = [];
  const refused = new Set<Skill>();
  let rest = text;
  for (const list of listsIn(text, catalog)) {
    const refusal =
      list.some(({ hasSign }) => hasSign) && refusalAround(text, list[0]?.start ?? 0, list.at(-1)?.end ?? 0);
    if (refusal) {
      for (const { skill } of list) refused.add(skill);
      rest = rest.slice(0, refusal[0]).padEnd(refusal[1]) + rest.slice(refusal[1]);
    } else wanted.push(...list.filter(({ asks }) => asks));
  }
  const skillsOf = (mentions: Mention[]) => [...new Set(mentions.map(({ skill }) => skill))];
  return {
    asked: skillsOf(wanted),
    /** The manual-only skills among them that the user tells the agent to start. */
    started: skillsOf(wanted.filter(({ starts }) => starts)).filter(mayBeManual),
    refused,
    refusesAll: refusesAllSkills(rest),
    /** The text without its refusals, whose words must not bring up a similar skill. */
    rest: rest.replace(PROHIBITION, ""),
  };
}

/** With one kind of quote and of space, and "the rotate-keys skill" for "the **rotate keys** skill". */
function tidied(text: string, catalog: Catalog): string {
  const plain = text
    .replaceAll("*", "")
    .replace(/["`‘’“”]/g, "'")
    .replace(/[ \t]+/g, " ");
  return plain.replace(NAME_AS_WORDS, (phrase) => {
    const words = phrase.split(" ");
    const first = words.findIndex((_, at) => catalog.get(words.slice(at).join("-").toLowerCase()));
    return first < 0 ? phrase : [...words.slice(0, first), words.slice(first).join("-")].join(" ");
  });
}

/** Names that follow each other, as in "a, b or c", are refused together. */
function listsIn(text: string, catalog: Catalog): Mention[][] {
  const lists: Mention[][] = [];
  for (const mention of mentionsIn(text, catalog)) {
    const list = lists.at(-1);
    if (list && LIST_SEPARATOR.test(text.slice(list.at(-1)?.end, mention.start))) list.push(mention);
    else lists.push([mention]);
  }
  return lists;
}

function* mentionsIn(text: string, catalog: Catalog): Generator<Mention> {
  for (const { 0: words, index: start, groups = {} } of text.matchAll(WORD)) {
    const { label, quote, sigil, name = "", suffix = "" } = groups;
    const id = name.toLowerCase();
    const hasHyphen = id.includes("-");
    const hasSign = Boolean(label || quote || sigil || suffix || hasHyphen);
    const skill = hasSign ? (catalog.find(id) ?? catalog.find(id.replace(/^.*:/, ""))) : catalog.get(id);
    if (!skill) continue;

    const end = start + words.length + suffix.length;
    const before = text.slice(Math.max(0, start - 200), start);
    const isCommand = start === 0 && Boolean(sigil);
    // "$HOME" is a variable, and "/tmp" a folder.
    const isCalled = sigil === "$" ? name === id : hasHyphen && Boolean(sigil || label || start === 0);
    const isOrder = isCalled || Boolean(suffix) || (hasSign && ORDER.test(before));
    const isAbout = ABOUT_BEFORE.test(before) || ABOUT_AFTER.test(text.slice(end));
    yield {
      skill,
      start,
      end,
      hasSign,
      asks: isCommand || isOrder || hasHyphen,
      starts: isCommand || (isOrder && !isAbout),
    };
  }
}

/** An older manifest does not know Codex's spelling. */
const mayBeManual = ({ manualOnly, files }: Skill) => manualOnly || files.some(isCodexSettings);
