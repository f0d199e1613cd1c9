import { isScalar } from "yaml";
import { NAME_LINE, withFrontmatter } from "../../../read/lint-rules/examples.ts";
import { defineRule } from "../../rule.ts";

const described = (text: string) => withFrontmatter(NAME_LINE, `description: ${text}`);

export const cutDescription = defineRule("skill", {
  id: "quality/cut-description",
  severity: "warning",
  summary: "A description is cut short by ` #`.",
  explanation:
    "In unquoted YAML, a space and `#` start a comment, so agents never see the rest of the line. A spaced comment " +
    "after a full stop is taken as meant.",
  examples: () => ({
    fires: [described("Posts the tides to #harbour each morning."), described("Counts the # of tides in a day.")],
    passes: [described('"Posts to #harbour."'), described("Reads tides in C#."), described("Reads tides. # reviewed")],
  }),
  *check({ entry, document: { frontmatter, block, yamlProblem } }) {
    const node = frontmatter?.document.get("description", true);
    if (!frontmatter || !block || yamlProblem || !isScalar(node) || node.type !== "PLAIN" || !node.range) return;
    const [, end] = node.range;
    const [comment] = /^[ \t]+#.?/.exec(frontmatter.text.slice(end)) ?? [];
    if (!comment || (/[#\s]$/.test(comment) && /[.!?。]$/.test(node.source ?? ""))) return;
    yield {
      ...entry.at(block.offset + end + comment.indexOf("#")),
      message: "The description ends at this #, which YAML takes for the start of a comment.",
      hint: "Put the whole description in double quotes, or the comment on a line of its own.",
    };
  },
});
