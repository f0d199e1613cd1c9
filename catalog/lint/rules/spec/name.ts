import { NAME_LENGTH } from "../../../../schema/names.ts";
import { withoutSecrets } from "../../../model/secret-patterns.ts";
import { DESCRIPTION_LINE, skillText, withFrontmatter } from "../../../read/lint-rules/examples.ts";
import { frontmatterErrors } from "../../frontmatter/schema-errors.ts";
import { quote } from "../../quote.ts";
import { defineRule } from "../../rule.ts";

export const name = defineRule("skill", {
  id: "spec/name",
  severity: "error",
  summary: "`name` is missing or malformed.",
  explanation:
    `A name is at most ${NAME_LENGTH} lower-case letters and digits, in words joined by single hyphens. ` +
    "Without a valid one, Skillquay takes the id from the folder.",
  examples: () => ({
    fires: [
      withFrontmatter("name: Tide Tables", DESCRIPTION_LINE),
      withFrontmatter(DESCRIPTION_LINE),
      withFrontmatter(`name: ${"a".repeat(NAME_LENGTH + 1)}`, DESCRIPTION_LINE),
      withFrontmatter("name: [tides]", DESCRIPTION_LINE),
    ],
    passes: [{ "2048/SKILL.md": skillText(`name: 2048\n${DESCRIPTION_LINE}`) }, { "tides/SKILL.md": "Find the port." }],
  }),
  *check(skill) {
    const { folderName } = skill;
    for (const { keyword, position, problem } of frontmatterErrors(skill, "name")) {
      const written = skill.document.frontmatter?.textAt(["name"]);
      const isMalformed = keyword === "pattern" && written;
      const fault = isMalformed ? `The name ${quote(written)} is not lower-case words joined by hyphens` : problem;
      yield {
        ...position,
        message: `${fault}, so the Skills extension drops this skill.`,
        hint:
          folderName && withoutSecrets(folderName) === folderName
            ? `Write name: ${skill.name}, in a folder of that name.`
            : "Write a name like tide-tables.",
      };
    }
  },
});
