import { parentOf } from "../../../base/paths.ts";
import { withFiles } from "../../../read/lint-rules/examples.ts";
import { caseTwins } from "../../compatibility/hosts.ts";
import { quote } from "../../quote.ts";
import { defineRule } from "../../rule.ts";

export const caseCollision = defineRule("skill", {
  id: "portability/case-collision",
  severity: "warning",
  summary: "Two of a skill's paths differ only in letter case or in how an accent is encoded.",
  explanation: "Windows and macOS take them for one name, so one file overwrites the other.",
  examples: () => ({
    fires: [
      withFiles({ "Ports.md": "Brest", "ports.md": "Cork" }),
      withFiles({ "Docs/a.md": "Brest", "docs/b.md": "Cork" }),
      withFiles({ "caf\u00e9.md": "Brest", "cafe\u0301.md": "Cork" }),
    ],
    passes: [withFiles({ "north/ports.md": "Brest", "south/Ports.md": "Cork" })],
  }),
  *check({ files }) {
    if (files.length === 1) return;
    const sourcePaths = new Map(files.map(({ path, sourcePath }) => [path, sourcePath]));
    for (const [first, second = ""] of caseTwins([...sourcePaths.keys()])) {
      // Twin folders are reported once, not again for what is in them.
      if (parentOf(first) !== parentOf(second)) continue;
      yield {
        file:
          sourcePaths.get(second) ?? (files.find(({ path }) => path.startsWith(`${second}/`))?.sourcePath as string),
        message: `${quote(first)} and ${quote(second)} are one name on Windows and macOS.`,
        hint: "Rename or remove one of them.",
      };
    }
  },
});
