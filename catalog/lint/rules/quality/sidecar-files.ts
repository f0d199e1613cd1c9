import { matcherOf } from "../../../base/ignore-patterns.ts";
import { ancestorsOf, cleanPath } from "../../../base/paths.ts";
import { withFiles } from "../../../read/lint-rules/examples.ts";
import { positionOfKey } from "../../frontmatter/keys.ts";
import { quote } from "../../quote.ts";
import { defineRule } from "../../rule.ts";

const OUTSIDE = /^([/\\~]|[a-z]:)|(^|[/\\])\.\.([/\\]|$)/i;

export const sidecarFiles = defineRule("skill", {
  id: "quality/sidecar-files",
  severity: "warning",
  summary: "A side-car's `files` names something that is missing or outside the skill.",
  explanation: "Only what is in the skill's folder is served, whatever the side-car lists.",
  examples: () => ({
    fires: ["ports.md", "../shared.md", "/etc/hosts"].map((path) => withFiles({ "skill.yaml": `files: [${path}]` })),
    passes: [withFiles({ "skill.yaml": 'files: [./SKILL.md, docs/, "docs/*.md"]', "docs/ports.md": "Brest" })],
  }),
  *check({ sidecar, files }) {
    const listed = sidecar?.yaml.data.files;
    if (!sidecar || !Array.isArray(listed)) return;
    const present = new Set(files.flatMap(({ path }) => [path, ...ancestorsOf(path)]));
    for (const [index, path] of listed.entries()) {
      if (typeof path !== "string") continue;
      const isOutside = OUTSIDE.test(path);
      const isPresent = path.includes("*") ? [...present].some(matcherOf([path])) : present.has(cleanPath(path));
      if (isPresent && !isOutside) continue;
      yield {
        ...positionOfKey(sidecar.file, sidecar.yaml, ["files", index]),
        message: `${quote(path)} is not served: it is ${isOutside ? "outside" : "missing from"} the skill's folder.`,
        hint: 'Put the file in the folder, or take it out of "files".',
      };
    }
  },
});
