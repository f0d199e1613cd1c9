import { isLfsPointer } from "../../../git/index.ts";
import { withFiles } from "../../../read/lint-rules/examples.ts";
import { defineRule } from "../../rule.ts";

const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 2048\n`;

export const lfs = defineRule("file", {
  id: "portability/lfs",
  severity: "warning",
  summary: "A skill's file is kept in Git LFS.",
  explanation:
    "Git sources do not fetch LFS content, so agents get a three-line pointer. This is reported for a pointer, and " +
    "for a file in a checkout that `.gitattributes` sends to LFS.",
  examples: () => ({
    fires: [withFiles({ "chart.png": pointer })],
    passes: [withFiles({ "lfs.md": `A pointer looks like this:\n\n${pointer}` })],
  }),
  *check(file) {
    const isPointer = isLfsPointer(file.bytes);
    if (!isPointer && !file.lfs) return;
    yield {
      file: file.sourcePath,
      message: isPointer
        ? "This is a Git LFS pointer, and every channel serves it in place of the file."
        : "Git LFS holds this file, so git sources serve only a pointer to it.",
      hint: "Commit the file itself: git lfs untrack its pattern, then git add --renormalize it.",
      omission: isPointer ? "only a Git LFS pointer stands in its place" : undefined,
    };
  },
});
