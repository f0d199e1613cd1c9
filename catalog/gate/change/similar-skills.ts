import type { Skill } from "../../../schema/manifest.ts";
import { groupBy } from "../../base/collections.ts";
import { decodeText } from "../../base/text.ts";
import type { LintResult } from "../../lint/lint-source.ts";
import { entryOf } from "../../model/catalog.ts";

/** Short skills share most of their lines by chance. */
const MIN_SHARED_CHARACTERS = 200;

interface Text {
  skill: Skill;
  lines: string[];
}

/** Old and new skills whose SKILL.md is more than half the same, which is also how git tells a rename. */
export async function findSimilarSkills(gone: Skill[], past: LintResult, added: Skill[], present: LintResult) {
  if (gone.length === 0 || added.length === 0) return [];
  const [oldTexts, newTexts] = await Promise.all([textsOf(gone, past), textsOf(added, present)]);
  const [oldOwners, newOwners] = [soleOwners(oldTexts), soleOwners(newTexts)];
  return oldTexts.flatMap((old) => {
    const shared = old.lines.filter((line) => oldOwners.has(line) && newOwners.has(line));
    return [...groupBy(shared, (line) => newOwners.get(line) as Text)]
      .filter(([text, lines]) => isMostOf(old, lines) && isMostOf(text, lines))
      .map(([{ skill }]) => ({ before: old.skill, after: skill }));
  });
}

async function textsOf(skills: Skill[], linted: LintResult): Promise<Text[]> {
  return (await linted.read(skills.map(entryOf))).map(({ bytes }, index) => ({
    skill: skills[index] as Skill,
    lines: [...new Set(decodeText(bytes).split(/[\r\n]+/))],
  }));
}

/** A line that several skills have comes from a template, and says nothing of which is which. */
function soleOwners(texts: Text[]): Map<string, Text> {
  const uses = texts.flatMap((text) => text.lines.map((line) => ({ line, text })));
  const unshared = [...groupBy(uses, ({ line }) => line).values()].filter(({ length }) => length === 1);
  return new Map(unshared.map(([{ line, text }]) => [line, text]));
}

function isMostOf({ lines }: Text, some: string[]): boolean {
  return some.join("").length > Math.max(MIN_SHARED_CHARACTERS, lines.join("").length / 2);
}
