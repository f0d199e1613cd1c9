import { termsIn } from "../words.ts";

/** A word or a topic that more than this share of the skills have names the catalog, and no part of it. */
export const MAX_TOPIC_SHARE = 0.5;

/** Words that say what kind of text a skill is, or that a task is to be done. No label has one. */
const FILLER = termsIn(`skill use user create generate make build add get set setup run write helper guide guidance
  pattern best practice tool toolkit toolbox expert advisor senior pro basic advanced workflow new check utility see
  builder creator specialist strategist architect auditor analyst writer assistant trigger ask want need help provide
  include cover support based driven via using work task update handle apply implement perform find show give take start
  full quick simple custom general common core main existing specific multi non end first one two step side mode prep
  level instead like against across within without between mention say given reference overview example
  production ready world class intelligent comprehensive complete bundled edit vs day week month year`);

/** Words that are a subject only with another: "code review", "data pipelines", "brand voice". */
const VAGUE = termsIn(`analysis analyze review report request draft data file code page project process development
  engineering management template framework methodology strategy plan system service solution application app library
  model query search lookup rule structure content sequence record script command tracker detector parser link map spec
  result output input type format function method feature issue change optimization tuning validation configuration
  config integration operation extraction detection conversion resource source context team life time list table
  distance curve power flow base platform definition summary status quality standard selection learning technique entry
  tracking message packet brief assessment score similarity prediction frame segment text knowledge language adoption
  business web protocol office pipeline discovery version response foundation lifecycle component package question`);

export function isFiller(term: string): boolean {
  // A pair of characters with hiragana in it is rarely a whole word.
  return term.length < 2 || /^v?\d+$|\p{sc=Hiragana}/u.test(term) || FILLER.has(term);
}

export function isVague(term: string): boolean {
  return VAGUE.has(term);
}

export const isSpecific = (term: string) => !isFiller(term) && !isVague(term);

/** Whether labels with these roots would repeat each other: they share a word, or a word of one begins a word of the other. */
export function repeatsWord(roots: readonly string[], others: readonly string[]): boolean {
  return roots.some((root) => others.some((other) => begins(root, other) || begins(other, root)));
}

/** "react18" and "ReactNative" both have the root "react". */
export function rootsOf(label: string): string[] {
  const spaced = label.replace(/(?<=[a-z]{3})(?=[A-Z][a-z]{2})|(?<=[a-zA-Z]{3})\d+\b/g, " ");
  return [...termsIn(spaced)];
}

function begins(root: string, other: string): boolean {
  return root === other || (root.length >= 3 && other.startsWith(root));
}
