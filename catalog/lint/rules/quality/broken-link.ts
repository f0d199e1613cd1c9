import { ancestorsOf, baseName } from "../../../base/paths.ts";
import { withFiles } from "../../../read/rule-examples.ts";
import { leavesFolder, localLinksOf } from "../../markdown/links.ts";
import { quote } from "../../quote.ts";
import type { Rule } from "../../rule.ts";

export const brokenLink: Rule = {
  id: "quality/broken-link",
  severity: "warning",
  summary: "A Markdown link names a file that the skill does not have.",
  explanation:
    "The agent is sent to read something that is not there. Letter case counts, as it does on Linux. Code, " +
    "comments, placeholders, and files that are templates, examples, a README or over 2 MiB are not checked.",
  examples: () => ({
    fires: [
      "See [the ports](references/ports.md).",
      "See [the ports][1].\n\n[1]: ports.md",
      withFiles({ "Ports.md": "Brest" }, "![Ports](ports.md)"),
    ],
    passes: [
      withFiles({ "docs/all ports (1).md": "[Up](../SKILL.md)" }, "[A](./docs/all%20ports%20(1).md#top) [B](docs/)"),
      "Write `[text](page.md)`, [a](https://example.com/a.md), [b](#top), [c](url) or [d]({base}/d.md).",
      "1. Write:\n   ```md\n   [text](page.md)\n   ```",
    ],
  }),
  *checkSkill(skill) {
    const links = localLinksOf(skill).filter(({ path }) => !leavesFolder(path));
    if (links.length === 0) return;
    const paths = skill.files.map(({ path }) => path.normalize());
    const present = new Set([".", ...paths.flatMap((path) => [path, ...ancestorsOf(path)])]);
    const byName = new Map(paths.map((path) => [baseName(path).toLowerCase(), path]));
    for (const { target, path, pathFromRoot, position } of links) {
      if (present.has(path.normalize()) || present.has(pathFromRoot.normalize())) continue;
      const near = byName.get(baseName(path.replaceAll("\\", "/")).toLowerCase());
      yield {
        ...position,
        message: `The link to ${quote(target)} leads to nothing that the skill publishes.`,
        hint: near ? `Did you mean ${quote(near)}?` : "Add the file, or correct or remove the link.",
      };
    }
  },
};
