import { SKILL_FILE } from "../../../../schema/names.ts";
import { NAME_LINE, withEmptyFiles, withFrontmatter } from "../../../read/lint-rules/examples.ts";
import { installerObstacle } from "../../compatibility/skills-installer.ts";
import { frontmatterErrors } from "../../frontmatter/schema-errors.ts";
import { defineRule } from "../../rule.ts";

export const installerLimit = defineRule("skill", {
  id: "portability/installer-limit",
  severity: "warning",
  summary: "A skill is too large for the `skills` installer.",
  explanation:
    "The installer takes at most 1,000 files and 50 MiB. It measures a description in UTF-16 units, so an emoji " +
    "counts twice towards the 1,024.",
  examples: () => ({
    fires: [withFrontmatter(NAME_LINE, `description: ${"🌊".repeat(513)}`), withEmptyFiles(1000)],
    passes: [withFrontmatter(NAME_LINE, `description: ${"潮".repeat(1024)}`)],
  }),
  *check(skill) {
    // Other rules speak for the file's name and for a description that breaks the standard.
    const description = frontmatterErrors(skill, "description").length > 0 ? "-" : skill.fields.description;
    const files = skill.files.map(({ record }) => record);
    const obstacle = installerObstacle({ entry: SKILL_FILE, description, files });
    if (!obstacle) return;
    yield {
      file: skill.entry.sourcePath,
      message: `The skills installer drops this skill: ${obstacle}.`,
      hint: "Bring it within that limit, or have people use skillquay install.",
    };
  },
});
