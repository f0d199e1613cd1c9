// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the variables that skills write.

import type { Finding } from "../../../../schema/finding.ts";
import { ancestorsOf, isWithin, parentOf } from "../../../base/paths.ts";
import { withoutSecrets } from "../../../model/secret-patterns.ts";
import { climbs, type DeadReference } from "../../../model/written-paths.ts";
import { inPlugin, skillText, withFiles, withKeys } from "../../../read/lint-rules/examples.ts";
import { quote } from "../../quote.ts";
import { defineRule } from "../../rule.ts";
import { IN_PROJECT, isMeantAsFile } from "./broken-link.ts";

const PROBLEMS = {
  "outside folder": "leaves the skill's folder",
  "outside plugin": "leaves the skill's plugin",
  "in application": "leads to a part of the repository that its plugin does not share",
};
/** A script that climbs to one of these looks for the project that it is installed in. */
const IN_ANY_PROJECT = /^(\.\.\/)+(package(-lock)?\.json|pyproject\.toml|go\.mod|Cargo\.toml)$/;
const STYLE_LINK = "Follow [the house style](../common/style.md).";
const KNOTS = { "knots/SKILL.md": skillText("name: knots\ndescription: Ties knots. Use when mooring.") };

export const escapingLink = defineRule("deadReference", {
  id: "quality/escaping-link",
  severity: "warning",
  summary: "A skill names a file outside its folder that is not published with it.",
  explanation:
    "A file outside a skill's folder travels with the skill only if it is in the skill's plugin, in a `shared` " +
    "folder of the config, or in a skill that it requires. Any other path works in the repository and nowhere else. " +
    "A plugin at the top of a repository shares only its usual folders, such as `scripts` and `tools`, and the " +
    "single files that a skill names after `${CLAUDE_PLUGIN_ROOT}`.",
  examples: () => ({
    fires: [
      STYLE_LINK,
      "See [ports](docs/../../ports/SKILL.md).",
      "Read `../../references/style.md`.",
      "Run `${CLAUDE_PLUGIN_ROOT}/scripts/table.py`.",
      { ...withFiles({ "run.sh": '. "$(dirname "$0")/../lib/common.sh"' }), "lib/common.sh": "" },
      { ...inPlugin("See [billing](../../../src/billing.ts)."), "src/billing.ts": "" },
    ],
    passes: [
      withFiles({ "docs/ports.md": "Back to [the steps](../SKILL.md)." }),
      { ...withFiles({}, STYLE_LINK), "common/style.md": "", "skillquay.yaml": "shared: [common]" },
      inPlugin("See [knots](../knots/SKILL.md).", { "skills/knots/SKILL.md": KNOTS["knots/SKILL.md"] }),
      { ...withKeys("metadata: { requires: knots }"), "tides/more.md": "See [knots](../knots/SKILL.md).", ...KNOTS },
      { ...withFiles({ "run.sh": 'ROOT="$(dirname "$0")/.."\ncat "$ROOT/package.json"' }), "package.json": "{}" },
      "```sh\ngit worktree add ../hotfix\n```",
    ],
  }),
  *check(reference) {
    const { written, form, path, variable, file, line, column, problem, target } = reference;
    if (problem === "missing") return;
    const namesRealFile = target !== undefined && climbs(path) && /[^./]/.test(path) && !IN_ANY_PROJECT.test(path);
    if (problem !== "in application" && !namesRealFile && !isMeantAsFile(reference)) return;
    if (variable === "plugin" && problem === "outside folder") {
      const message = `${quote(written)} starts in a plugin's folder, but this skill is in no plugin.`;
      const hint = "Give the plugin a .claude-plugin/plugin.json, or use a relative path.";
      yield { file, line, column, message, hint, cause: "no plugin" };
      return;
    }
    const subject = form === "link" ? "The link to" : "The path";
    const message = `${subject} ${quote(written)} ${PROBLEMS[problem]}, so agents cannot follow it.`;
    yield { file, line, column, message, hint: hintFor(reference), cause: causeOf(reference) };
  },
});

function hintFor({ shared, problem }: DeadReference): string {
  const toShare = shared ? `put "shared: [${shared.map(asYaml).join(", ")}]"` : 'add its folder to "shared"';
  const otherwise =
    problem === "in application"
      ? "If it is the user's own file that is meant, write its path from the top of their project."
      : "If it is another skill's, add that skill to metadata.requires.";
  return `To publish the file with the skill, ${toShare} in skillquay.yaml. ${otherwise}`;
}

/** The folder in which the path leaves the skill's own branch of the tree: one decision shares it or does not. */
function causeOf({ path, target, skill, file }: DeadReference): string | undefined {
  if (IN_PROJECT.test(file)) return "the project";
  if (target === undefined) return climbs(path) ? path.split("/").find((part) => /[^.]/.test(part)) : path;
  const home = skill.path ?? "";
  const fork = [target, ...ancestorsOf(target)].findLast((above) => !isWithin(home, above)) ?? target;
  // Skills that lie side by side are one cause, and so are the single files of one folder.
  return fork === target || parentOf(fork) === parentOf(home) ? `${parentOf(fork)}/*` : fork;
}

const SHARED_LIST = /(?<="shared: \[).*(?=\]")/;
const LIST_ITEM = /"(?:\\.|[^"\\])*"|[^, ]+/g;

/** For findings with one cause. It lists each one's folder, since their common parent would publish more. */
export function hintForAll({ hint }: Finding, findings: readonly Finding[]): string {
  const all = [...new Set(findings.flatMap((each) => SHARED_LIST.exec(each.hint)?.[0].match(LIST_ITEM) ?? []))];
  const outermost = all.filter((folder) => !all.some((other) => other !== folder && isWithin(folder, other)));
  return hint.replace(SHARED_LIST, () => outermost.join(", "));
}

const asYaml = (path: string) =>
  /^[a-z_.][\w./-]*$/i.test(path) ? withoutSecrets(path) : JSON.stringify(withoutSecrets(path));
