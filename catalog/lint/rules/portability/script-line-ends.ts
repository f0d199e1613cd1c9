import { withFiles } from "../../../read/lint-rules/examples.ts";
import { defineRule } from "../../rule.ts";

export const scriptLineEnds = defineRule("file", {
  id: "portability/script-line-ends",
  severity: "warning",
  summary: "A shell script has Windows line ends.",
  explanation: "Files are served byte for byte, and shells on Linux and macOS take the CR for part of each command.",
  examples: () => ({
    fires: [withFiles({ "scripts/run.sh": "#!/bin/sh\r\necho tide\r\n" })],
    passes: [withFiles({ "scripts/run.sh": "#!/bin/sh\necho tide\n", "scripts/run.ps1": "echo tide\r\n" })],
  }),
  *check({ path, sourcePath, bytes }) {
    if (!/\.(ba|z)?sh$/i.test(path) || bytes[bytes.indexOf(0x0a) - 1] !== 0x0d) return;
    yield {
      file: sourcePath,
      message: "This script has CRLF line ends, so it fails on Linux and macOS.",
      hint: "Save it with LF, and keep it so with *.sh text eol=lf in .gitattributes.",
    };
  },
});
