import { positionsIn } from "../../../base/text.ts";
import { NAME_LINE, withFrontmatter } from "../../../read/lint-rules/examples.ts";
import { contextsIn } from "../../../read/shared/markdown-spans.ts";
import { positionOfKey } from "../../frontmatter/keys.ts";
import { defineRule } from "../../rule.ts";

const MARKED = /^\W{0,2}(TODO|TBD|FIXME)(\W*$|[:\]]| -)/;
const STOCK_DESCRIPTION =
  /^(replace (this )?with|(a (brief |short |clear )?description of|describe) what (this|the) skill does|(your |skill )?description( goes)? here|lorem ipsum|(\{\{[^{}]*\}\}|<[^<>]*>)$)/i;
const STOCK_BODY =
  /\[TODO[:\]]|^TODO: |^# Insert instructions below|^Lorem ipsum dolor|^\[Add your instructions|^(1\. )?Replace with the instructions/gm;
/** Far quicker to look for than the pattern. */
const TELLTALES = ["TODO", "Insert instructions", "Lorem ipsum", "Add your instructions", "Replace with the"];
const HINT = "Replace it with your own words, or delete it.";

export const templateText = defineRule("skill", {
  id: "quality/template-text",
  severity: "warning",
  summary: "Text from a skill template was left in.",
  explanation:
    "It looks for the stock descriptions and the to-do marks of common templates, outside code and comments. A " +
    "skill that merely talks about to-do items passes.",
  examples: () => ({
    fires: [
      withFrontmatter(NAME_LINE, "description: Replace with a description of the skill."),
      withFrontmatter(NAME_LINE, 'description: "TODO: say what it does"'),
      "[TODO: list the steps]",
    ],
    passes: [withFrontmatter(NAME_LINE, "description: TODO comments become tickets."), "Search for `[TODO:` marks."],
  }),
  *check({ entry, document: { frontmatter } }) {
    const description = frontmatter?.textAt(["description"]) ?? "";
    if (frontmatter && (MARKED.test(description) || STOCK_DESCRIPTION.test(description))) {
      const message = "The description is still the template's.";
      yield { ...positionOfKey(entry, frontmatter, ["description"]), message, hint: HINT };
    }
    if (!TELLTALES.some((word) => entry.text.includes(word))) return;
    const [positionOf, contextAt] = [positionsIn(entry.text), contextsIn(entry.text)];
    for (const { index } of entry.text.matchAll(STOCK_BODY)) {
      if (contextAt(index) !== "prose") continue;
      yield { file: entry.sourcePath, ...positionOf(index), message: "This is template text.", hint: HINT };
    }
  },
});
