import type { Skill } from "../../../schema/manifest.ts";
import { nameOf } from "../../../schema/names.ts";
import { groupBy } from "../../base/collections.ts";
import type { Catalog } from "../../model/catalog.ts";
import { topicsOf } from "../topics.ts";
import { termsIn } from "../words.ts";
import { isSpecific, MAX_TOPIC_SHARE, repeatsWord, rootsOf } from "./filler-words.ts";

const MAX_SUBJECTS = 64;
/** Only this many skills, evenly spread, are read for subjects of their own. */
const MAX_SKILLS_READ = 256;

/**
 * What these skills are about, for an agent that has not yet searched: the topics, and then the skills' own names,
 * short ones of skills in no topic first. None covers most of the skills, and no two share a word.
 */
export async function subjectsOf(catalog: Catalog, skills: readonly Skill[]): Promise<string[]> {
  const wanted = new Set(skills);
  const topics = (await topicsOf(catalog)).filter((topic) => {
    const count = topic.skills.filter((skill) => wanted.has(skill)).length;
    return count > 0 && count <= MAX_TOPIC_SHARE * skills.length;
  });
  const covered = new Set(topics.flatMap((topic) => topic.skills));
  const step = Math.ceil(skills.length / MAX_SKILLS_READ);
  const sample = skills.filter((_, at) => at % step === 0);
  const names = namesOf(sample)
    .sort((a, b) => Number(covered.has(a.skill)) - Number(covered.has(b.skill)) || a.words.length - b.words.length)
    .map(({ words }) => words.join(" "));
  const ownWords = termsIn(catalog.manifest.title ?? "");
  const namesSubject = (term: string) => isSpecific(term) && !ownWords.has(term);

  const subjects: string[] = [];
  const used: string[] = [];
  for (const subject of [...topics.map(({ label }) => spaced(label)), ...names]) {
    if (subjects.length === MAX_SUBJECTS) break;
    const roots = rootsOf(subject);
    if (![...termsIn(subject)].some(namesSubject) || repeatsWord(roots, used)) continue;
    subjects.push(subject);
    used.push(...roots);
  }
  return subjects;
}

/** Each skill's name as words, without the prefix or suffix that many names have: "testing" for "golang-testing". */
function namesOf(skills: readonly Skill[]): { skill: Skill; words: string[] }[] {
  const names = skills.map((skill) => ({ skill, words: [...new Set(nameOf(skill.id).split("-"))] }));
  const uses = groupBy(
    names.flatMap(({ words }) => words),
    (word) => word,
  );
  const isAffix = (word: string) => (uses.get(word)?.length ?? 0) > Math.max(2, names.length / 8) || /^\d+$/.test(word);
  return names.map(({ skill, words }) => ({ skill, words: words.filter((word) => !isAffix(word)) }));
}

/** "Cloud Observability And Monitoring" for a category that is written as one word. "DeepStream" stays. */
function spaced(label: string): string {
  return /^(?:[A-Z][a-z]+){3,}$/.test(label) ? label.replace(/\B(?=[A-Z])/g, " ") : label;
}
