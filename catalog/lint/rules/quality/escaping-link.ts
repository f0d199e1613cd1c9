import { withFiles } from "../../../read/rule-examples.ts";
import { leavesFolder, localLinksOf } from "../../markdown/links.ts";
import { quote } from "../../quote.ts";
import type { Rule } from "../../rule.ts";

export const escapingLink: Rule = {
  id: "quality/escaping-link",
  severity: "warning",
  summary: "A Markdown link leaves the skill's folder.",
  explanation: "A skill is served and installed alone, so the link works in the repository and nowhere else.",
  examples: () => ({
    fires: ["Follow [the house style](../../shared/style.md).", "See [ports](docs/../../ports/SKILL.md)."],
    passes: [withFiles({ "docs/ports.md": "Back to [the steps](../SKILL.md)." })],
  }),
  *checkSkill(skill) {
    for (const { target, path, position } of localLinksOf(skill)) {
      if (!leavesFolder(path) || path.startsWith(`../${skill.name}/`)) continue;
      yield {
        ...position,
        message: `The link to ${quote(target)} leaves the skill's folder, so agents cannot follow it.`,
        hint: "Name another skill by its id. Bring a shared file into the folder, as a copy or a symbolic link.",
      };
    }
  },
};
