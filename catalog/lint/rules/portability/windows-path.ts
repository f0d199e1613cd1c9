import { DESCRIPTION_LINE, skillText, withFiles } from "../../../read/lint-rules/examples.ts";
import { isRefusedByWindows } from "../../compatibility/hosts.ts";
import { quote } from "../../quote.ts";
import { defineRule } from "../../rule.ts";

/** Of the 260 that many Windows programs allow, the rest goes to the folder that skills are installed in. */
const MAX_PATH = 200;

export const windowsPath = defineRule("skill", {
  id: "portability/windows-path",
  severity: "warning",
  summary: "Windows cannot create one of a skill's paths.",
  explanation:
    'Windows refuses `< > : " | ? * \\`, a dot or space at the end of a name, and device names such as `aux` and ' +
    `\`con\` with any extension. A path of over ${MAX_PATH} characters leaves too little room for where it is installed.`,
  examples: () => ({
    fires: [
      withFiles({ "notes: north.md": "Brest" }),
      withFiles({ "scripts/aux.py": "" }),
      withFiles({ [`${"deep/".repeat(40)}a.md`]: "Brest" }),
      { "con/SKILL.md": skillText(`name: con\n${DESCRIPTION_LINE}`) },
    ],
    passes: [withFiles({ "auxiliary.py": "", "console/用法 一.md": "Brest" })],
  }),
  *check({ name, entry, files }) {
    if (isRefusedByWindows(name)) {
      const message = `Windows cannot install this skill: ${quote(name)} is the name of a device.`;
      yield { file: entry.sourcePath, message, hint: "Rename the skill." };
    }
    for (const { path, sourcePath: file } of files) {
      if (isRefusedByWindows(path)) {
        const refusers = path.includes("\\") ? "Windows and the skills installer refuse" : "Windows refuses";
        const hint = 'Avoid < > : " | ? * \\, a final dot or space, and device names such as aux and con.';
        yield { file, message: `${refusers} the path ${quote(path)}.`, hint };
      } else if (name.length + path.length >= MAX_PATH) {
        yield { file, message: "Once installed, this path is too long for Windows.", hint: "Shorten it.", cause: name };
      }
    }
  },
});
