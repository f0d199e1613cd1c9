import { isWithin, joinPath } from "../../../base/paths.ts";
import { someOf } from "../../../base/text.ts";
import { covers, resolvedInPlugin, skillRefOf } from "../../../model/publishing/withdrawals.ts";
import { inPlugin } from "../../../read/lint-rules/examples.ts";
import { defineRule } from "../../rule.ts";

const MARKETPLACE =
  '{ "name": "acme", "owner": { "name": "Acme" }, "plugins": [{ "name": "sea", "source": "./sea" }] }';
const listed = (config: string) => ({
  ...inPlugin("Find the port."),
  ".claude-plugin/marketplace.json": MARKETPLACE,
  "skillquay.yaml": config,
});

export const withdrawnInPlugin = defineRule("source", {
  id: "release/withdrawn-in-plugin",
  severity: "warning",
  summary: "The repository's own marketplace still delivers a withdrawn skill.",
  explanation:
    "An agent installs a plugin straight from git, and never reads `withdrawn` or `exclude`. This is a warning so " +
    "that it never holds up an urgent withdrawal.",
  examples: () => ({
    fires: ["withdrawn: { tides: Wrong }", "withdrawn: { tides: Wrong }\nexclude: [sea/skills/tides]"].map(listed),
    passes: [
      listed('withdrawn: { "tides@sha256:000000": Wrong }'),
      { ...inPlugin("Find the port."), "skillquay.yaml": "withdrawn: { tides: Wrong }" },
    ],
  }),
  *check({ withdrawals, inConfig, reading, skills, skillPaths, served }) {
    const plugins = reading.plugins.filter(({ marketplaces }) => marketplaces.length > 0);
    if (plugins.length === 0) return;
    const read = new Set(skills.flatMap((skill) => skillRefOf(skill).paths));
    for (const { withdrawal: written } of withdrawals) {
      const withdrawal = resolvedInPlugin(written, reading);
      const withdrawn = skills.filter(
        (skill) => covers(withdrawal, { ...skill, ...skillRefOf(skill) }) && !served().resolver.get(skill.id),
      );
      const excluded = skillPaths.filter((path) => !read.has(path) && covers(withdrawal, { ids: [], paths: [path] }));
      for (const { name, path, skills: ids } of plugins) {
        const folders = [
          ...withdrawn
            .filter(({ id }) => ids.includes(id))
            .flatMap((skill) => foldersIn(path, skillRefOf(skill).paths)),
          ...excluded.filter((folder) => isWithin(folder, joinPath(path, "skills"))),
        ];
        if (folders.length === 0) continue;
        yield {
          ...inConfig(["withdrawn", written.key], "key", written.file),
          message: `${someOf(folders)} is withdrawn, but the marketplace still delivers it in the plugin ${name}.`,
          hint:
            'Replace it with a sound release, or delete it and list it under "removed" too. Then raise the plugin\'s ' +
            "version, if it has one, so that installed plugins update.",
        };
      }
    }
  },
});

/** A skill that a plugin only links to has no folder in it. */
function foldersIn(plugin: string, folders: readonly string[]): readonly string[] {
  const inside = folders.filter((folder) => isWithin(folder, plugin));
  return inside.length > 0 ? inside : folders;
}
