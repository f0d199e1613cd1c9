import { join } from "node:path";
import { expect, test } from "vitest";
import { skillMd, writeFiles } from "../../../test/support/files.ts";
import { repositoryOf } from "../../../test/support/git.ts";
import { lintPath } from "../gate.ts";

test("a change to what CI runs is a setting to review, even from a catalog in a sub-folder", async () => {
  const gate = "steps:\n  - run: skillquay lint\n";
  const repository = repositoryOf({
    "catalog/skillquay.yaml": "package: ./vendor/tool.tgz",
    "catalog/a/SKILL.md": skillMd("a"),
    ".github/skillquay.tgz": "old",
    ".github/workflows/gate.yml": gate,
    ".github/workflows/other.yml": "steps: []\n",
    ".github/workflows/gone.yml": gate,
    "vendor/data.tgz": "old",
  });
  writeFiles(repository, {
    ".github/skillquay.tgz": "new",
    ".github/workflows/gate.yml": `${gate}    if: false\n`,
    ".github/workflows/other.yml": "steps: [a]\n",
    ".github/workflows/gone.yml": null,
    ".github/workflows/new.yml": gate,
    "vendor/data.tgz": "new",
    "vendor/tool.tgz": "untracked",
  });
  const { change } = await lintPath(join(repository, "catalog"), { base: "main" });
  expect(change?.settings.map(({ file }) => file)).toEqual([
    "../.github/skillquay.tgz",
    "../.github/workflows/gate.yml",
    "../.github/workflows/gone.yml",
    "../.github/workflows/new.yml",
    "../vendor/tool.tgz",
  ]);
});
