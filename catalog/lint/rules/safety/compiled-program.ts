import { parentOf } from "../../../base/paths.ts";
import { withFiles } from "../../../read/lint-rules/examples.ts";
import { defineRule } from "../../rule.ts";

/** How ELF, Mach-O (thin and universal, the latter also Java), WebAssembly and Windows programs begin. */
const PROGRAM = /^(7f454c46|c[ef]faedfe|cafebabe|0061736d|4d5a..00)/;
const BYTECODE_NAME = /\.(pyc|jar)$/i;

export const compiledProgram = defineRule("file", {
  id: "safety/compiled-program",
  severity: "warning",
  summary: "A skill holds a compiled program.",
  explanation: "Neither a reviewer nor these rules can read it, and Python prefers a `.pyc` to the source beside it.",
  examples: () => ({
    fires: [withFiles({ "bin/tool": "\x7fELF\0" }), withFiles({ "__pycache__/tool.pyc": "\0" })],
    passes: [withFiles({ "chart.gif": "GIF89a\0", "ports.txt": "MZ is Mozambique." })],
  }),
  *check({ path, sourcePath, bytes }) {
    if (!BYTECODE_NAME.test(path) && !PROGRAM.test(Buffer.from(bytes.subarray(0, 4)).toString("hex"))) return;
    yield {
      file: sourcePath,
      cause: parentOf(sourcePath),
      message: "This is a compiled program, which cannot be reviewed.",
      hint: "Ship its source, or have the skill install it from a package manager.",
    };
  },
});
