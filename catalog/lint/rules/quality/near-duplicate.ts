import { groupBy } from "../../../base/collections.ts";
import { counted, decodeText } from "../../../base/text.ts";
import { cached } from "../../../cache/cached.ts";
import { entryOf, type FileReader } from "../../../model/catalog.ts";
import { bodyOf } from "../../../read/frontmatter/parse.ts";
import { DESCRIPTION_LINE, skillText } from "../../../read/lint-rules/examples.ts";
import type { SkillRecord } from "../../../read/skill-record.ts";
import { nearDuplicates, repeatedDescriptions } from "../../../search/duplicates.ts";
import { defineRule } from "../../rule.ts";

const STEPS = "Find the port, read its table, add the local offset, and round each height to a tenth of a metre.";

const pair = (first: string, second: string) => ({
  "tides/SKILL.md": skillText(undefined, first),
  "tides-two/SKILL.md": skillText(`name: tides-two\n${DESCRIPTION_LINE}`, second),
});

export const nearDuplicate = defineRule("source", {
  id: "quality/near-duplicate",
  severity: "warning",
  summary: "Skills with different names have nearly the same description and instructions.",
  explanation: "Agents cannot choose between them, and a correction reaches only one. Each of them is reported.",
  examples: () => ({
    fires: [pair(STEPS, STEPS)],
    passes: [
      pair(STEPS, "Ask the harbour master, and write down what you are told."),
      { "tides/SKILL.md": skillText(), ".claude/skills/tides/SKILL.md": skillText() },
    ],
  }),
  async check({ reading, read }) {
    // Skills of one name are copies or a shared name, which the reader deals with.
    const byName = groupBy(reading.records, ({ name }) => name);
    const distinct = Array.from(byName.values(), (copies) => copies.findLast(({ archive }) => !archive) ?? copies[0]);
    const descriptions = distinct.map(({ release }) => release.description);
    const repeated = await cached(repeatedDescriptions, descriptions);
    const suspects = repeated.flatMap((index) => distinct[index] ?? []);
    return nearDuplicates(await textsOf(suspects, read)).flatMap((places) => {
      const group = places.flatMap((index) => suspects[index] ?? []);
      const more = group.length > 2 ? ` and ${counted(group.length - 2, "other")}` : "";
      return group.map((skill) => ({
        file: skill.namedAt.file,
        message: `This skill is nearly the same as ${group.find((other) => other !== skill)?.name}${more}.`,
        hint: "Merge them, or say in each description when it is the one to use.",
      }));
    });
  },
});

/** A body is decoded only when it is compared, so that thousands are never held as text. */
async function textsOf(skills: SkillRecord[], read: FileReader) {
  const entries = await read(skills.map(({ release }) => entryOf(release)));
  return entries.map(({ bytes }, index) => ({
    description: skills[index]?.release.description ?? "",
    get body() {
      return bodyOf(decodeText(bytes));
    },
  }));
}
