import { skillMd } from "./files.ts";

const numbered = (count, lineOf) => Array.from({ length: count }, (_, index) => lineOf(index + 1)).join("\n");

export const LONG_BODY = numbered(900, (line) => `${line}. "Check" the ledger, 核对账目 😀`);
export const PNG = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");
export const FONT = Buffer.from([0, 1, 0, 0, 255, 254, 128, 10]);

/** Skills of each shape that the tools and the Skills extension must carry. */
export const SKILLS = {
  "skills/pdf-forms/SKILL.md": skillMd("pdf-forms", {
    description: "Fills PDF forms. Use when a PDF form must be filled.",
    version: "1.10",
    extra: "compatibility: Needs Python 3\nallowed-tools: Bash(python:*)",
    body: "# Forms\n\nRun scripts/fill.py.\n",
  }),
  "skills/pdf-forms/references/Q&A café #1.md": "Asked and answered.\r\n",
  "skills/pdf-forms/references/fields.md": "\ufeffFields.\n",
  "skills/pdf-forms/references/empty.md": "",
  "skills/pdf-forms/references/wide.txt": Buffer.from("\ufeffWide.\n", "utf16le"),
  "skills/pdf-forms/scripts/fill.py": { text: "print('filled')\n", executable: true },
  "skills/pdf-forms/assets/logo.png": PNG,
  "skills/pdf-forms/assets/body.ttf": FONT,
  "skills/pdf-merge/SKILL.md": skillMd("pdf-merge", {
    description: "Merges PDF forms and files. Use when PDF files must be joined.",
    extra: "disable-model-invocation: true",
  }),
  "skills/pdf-merge/notes.md": "Mind the page order.\n",
  "skills/audit/SKILL.md": skillMd("audit", { body: LONG_BODY }),
  "skills/audit/ledger.md": LONG_BODY,
  "secret.txt": "not part of any skill\n",
};
