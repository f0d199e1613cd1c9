import { isUtf8 } from "node:buffer";
import { baseName } from "../../../base/paths.ts";
import { isPlainUtf8 } from "../../../base/text.ts";
import type { Problem } from "../../../model/finding.ts";
import { skillText, withFiles } from "../../../read/lint-rules/examples.ts";
import type { OpenFile } from "../../../read/open-file.ts";
import type { OpenSkill } from "../../../read/open-skill.ts";
import { defineRule } from "../../rule.ts";
import { hasUtf16Mark } from "../../scan/decodings.ts";

/** Data files and Windows scripts may be in another encoding on purpose. */
const READ_AS_UTF8 = /\.(md|markdown|txt|ya?ml|json|toml|sh|py|[cm]?js|rb)$/i;

export const encoding = defineRule("skill", {
  id: "spec/encoding",
  severity: "error",
  summary: "A text file is not UTF-8.",
  explanation:
    "Agents read UTF-8, and garble or refuse anything else. This covers the instructions and every Markdown, plain " +
    "text, YAML, JSON, TOML, shell, Python, JavaScript and Ruby file. A byte order mark and CRLF are fine.",
  examples: () => ({
    fires: [
      withFiles({ "SKILL.md": Buffer.from(skillText(undefined, "Café"), "latin1") }),
      withFiles({ "SKILL.md": Buffer.from(`\ufeff${skillText()}`, "utf16le") }),
      withFiles({ "ports.md": "Brest\0" }),
    ],
    passes: [
      withFiles({ "SKILL.md": `\ufeff${skillText(undefined, "Café \ufffd").replaceAll("\n", "\r\n")}` }),
      withFiles({ "ports.csv": Buffer.from("Café", "latin1") }),
    ],
  }),
  check: (skill) => misencodedFiles(skill).map((file) => describe(file, file === skill.entry)),
});

export function misencodedFiles({ files, entry }: OpenSkill): OpenFile[] {
  return files.filter((file) => (file === entry || READ_AS_UTF8.test(file.path)) && !isPlainUtf8(file.bytes));
}

function describe(file: OpenFile, isEntry: boolean): Problem {
  const say = (cause: string) =>
    `${baseName(file.path)} is not UTF-8 text: ${cause}.${isEntry ? " The Skills extension and agents cannot rely on it." : ""}`;
  if (hasUtf16Mark(file.bytes)) {
    return { file: file.sourcePath, message: say("it is UTF-16"), hint: "Save it as UTF-8, or run lint --fix." };
  }
  if (isUtf8(file.bytes)) {
    const hint = "Delete the NUL bytes or, if it is UTF-16, save it as UTF-8.";
    return { ...file.at(file.text.indexOf("\0")), message: say("it has a NUL byte"), hint };
  }
  return {
    ...file.at(file.text.indexOf("\ufffd")),
    message: say("it may be in an older encoding such as Latin-1"),
    hint: "Open it in the encoding that it was written in, and save it as UTF-8.",
  };
}
