import { someOf } from "../../../base/text.ts";
import { covers, resolvedInPlugin, skillRefOf } from "../../../model/publishing/withdrawals.ts";
import { inPlugin } from "../../../read/lint-rules/examples.ts";
import { Plugins } from "../../../read/plugins/plugins.ts";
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
  async check({ withdrawals, inConfig, cloned, skills, skillPaths, served }) {
    if (withdrawals.length === 0) return [];
    const read = new Set(skills.flatMap((skill) => skillRefOf(skill).paths));
    // An excluded skill is not read, so its folder stands for its id.
    const all = [...skills, ...skillPaths.filter((path) => !read.has(path)).map((path) => ({ id: path, path }))];
    const plugins = await (await Plugins.read(cloned)).describe(all);
    return withdrawals.flatMap(({ withdrawal: written }) => {
      const withdrawal = resolvedInPlugin(written, { plugins });
      const withdrawn = all.filter(
        (skill) => covers(withdrawal, { ...skill, ...skillRefOf(skill) }) && !served().resolver.get(skill.id),
      );
      return plugins.flatMap(({ name, marketplaces, skills: ids }) => {
        const folders = withdrawn.filter(({ id }) => ids.includes(id)).flatMap((skill) => skillRefOf(skill).paths);
        if (marketplaces.length === 0 || folders.length === 0) return [];
        return {
          ...inConfig(["withdrawn", written.key], "key", written.file),
          message: `${someOf(folders)} is withdrawn, but the marketplace still delivers it in the plugin ${name}.`,
          hint:
            'Replace it with a sound release, or delete it and list it under "removed" too. Then raise the plugin\'s ' +
            "version, if it has one, so that installed plugins update.",
        };
      });
    });
  },
});
