import { isValidName } from "../../../../schema/names.ts";
import { DESCRIPTION_LINE, skillText, withFiles } from "../../../read/lint-rules/examples.ts";
import { frontmatterOf, positionOfKey } from "../../frontmatter/keys.ts";
import { quote } from "../../quote.ts";
import { defineRule } from "../../rule.ts";

export const nameFolder = defineRule("skill", {
  id: "spec/name-folder",
  severity: "error",
  summary: "`name` differs from the name of the skill's folder.",
  explanation:
    "Some agents go by the folder and others by the name, and strict ones drop the skill. A skill at the root of " +
    "a repository or an archive has no folder to match, and one inside another skill is installed under its name.",
  examples: () => ({
    fires: [{ "tide-tables/SKILL.md": skillText() }, { "Tides/SKILL.md": skillText() }],
    passes: [
      { "SKILL.md": skillText() },
      { "sailing/tides/SKILL.md": skillText() },
      withFiles({ "north/SKILL.md": skillText(`name: tides-north\n${DESCRIPTION_LINE}`) }),
    ],
  }),
  *check(skill) {
    const { folderName, isNested, entry } = skill;
    const yaml = frontmatterOf(skill);
    const written = yaml?.textAt(["name"]) ?? "";
    if (!yaml || isNested || folderName === undefined || written === folderName || !isValidName(written)) return;
    yield {
      ...positionOfKey(entry, yaml, ["name"]),
      // A team that puts a prefix before the names of its folders has made one decision.
      cause: written.endsWith(`-${folderName}`) ? "prefix" : undefined,
      message: `The name ${quote(written)} differs from its folder's, ${quote(folderName)}.`,
      hint: `Rename the folder to ${written}${isValidName(folderName) ? `, or write name: ${folderName}` : ""}.`,
    };
  },
});
