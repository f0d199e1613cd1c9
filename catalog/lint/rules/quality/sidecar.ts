import { isSidecar } from "../../../model/markers.ts";
import { fieldsOf } from "../../../read/frontmatter/fields.ts";
import { withFiles, withKeys } from "../../../read/lint-rules/examples.ts";
import { positionOfKey } from "../../frontmatter/keys.ts";
import { sidecarErrors } from "../../frontmatter/schema-errors.ts";
import { quote } from "../../quote.ts";
import { defineRule } from "../../rule.ts";

export const sidecar = defineRule("skill", {
  id: "quality/sidecar",
  severity: "warning",
  summary: "Something in a side-car is ignored.",
  explanation:
    "A side-car is checked against `schema/sidecar.schema.json`. Only one is read, and a version in the " +
    "frontmatter wins over its own.",
  examples: () => ({
    fires: [
      withFiles({ "skill.yaml": "tags: { sea: true }\n" }),
      withFiles({ "skill.json": '{"files": "README.md"}' }),
      withFiles({ "skill.yaml": "tags: [sea]\n", "skill.json": "{}" }),
      { ...withKeys("version: 1.0.0"), "tides/skill.yaml": "version: 1.1.0\n" },
    ],
    passes: [withFiles({ "skill.yaml": "name: Tide Tables\nversion: 1.10\nauthor: { name: Harbour }\ntier: 2\n" })],
  }),
  *check(skill) {
    if (!skill.sidecar) return;
    const { file, yaml } = skill.sidecar;
    for (const { position, problem } of sidecarErrors(skill)) {
      yield { ...position, message: `In ${file.path}, ${problem}.`, hint: "Correct the value, or remove the key." };
    }
    for (const spare of skill.files.filter((other) => other !== file && isSidecar(other.path))) {
      const message = `${spare.path} is ignored, since the skill also has ${file.path}.`;
      yield { file: spare.sourcePath, message, hint: "Keep one side-car." };
    }
    const { version } = fieldsOf("", undefined, yaml);
    if (version === undefined || version === skill.fields.version) return;
    yield {
      ...positionOfKey(file, yaml, ["version"]),
      message: `The version ${quote(version)} is ignored: the frontmatter says ${quote(skill.fields.version ?? "")}.`,
      hint: "Keep the version in one place.",
    };
  },
});
