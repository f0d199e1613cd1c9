// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the variables that skills write.
import { ancestorsOf, baseName, cleanPath, isWithin, joinPath, parentOf, pathBelow } from "../../../base/paths.ts";
import { climbs, type DeadReference, type Reference } from "../../../model/written-paths.ts";
import { inPlugin, NAME_LINE, skillText, withFiles } from "../../../read/lint-rules/examples.ts";
import { HAS_EXTENSION, SKILL_FOLDER } from "../../../read/shared/references.ts";
import { quote } from "../../quote.ts";
import { defineRule } from "../../rule.ts";

const STAND_IN = /(^|[/_-])(foo|bar|x+|my|your|example|some|name|file(name)?|path)([/_.-]|$)|\.{3}/i;
/** Such a skill is full of paths in the skill or plugin that its user will write. */
const TEACHES_AUTHORING =
  /\b(creat|writ|author|build|add|scaffold|develop)\w* ((an?|new|custom|agent|slash|claude|code) ){0,4}(skill|plugin|hook|command|MCP server)s?\b/i;
/** A skill in an agent's own folder is for work on this very repository, whose scripts it may name. */
export const IN_PROJECT = /^\.[\w-]+\/skills\//;
/** Its links are meant for the skill that will be made from it. */
const IS_TEMPLATE = /(^|\/)(assets|_?templates?)\/|(^|\/)_template$/;
/** Many folders have one, so it is no sign of a move. */
const COMMON_NAME = /^(skill|readme)\.md$/;
/** `../src/main.c` is a step in the user's project. */
const LIKE_A_SKILLS_FILE = /\.md$|\.\.\/([\w-]+\/)?(references?|scripts)\//i;

export const brokenLink = defineRule("deadReference", {
  id: "quality/broken-link",
  severity: "warning",
  summary: "A skill names a file that is not there.",
  explanation:
    "The agent is sent to read or run something that does not exist, or that is not published. The rule checks " +
    "Markdown links, paths after `${CLAUDE_PLUGIN_ROOT}` or `${CLAUDE_SKILL_DIR}`, and paths in backticks that start " +
    "with `../`, `references/`, `scripts/` or `assets/`, and fenced commands such as `python scripts/a.py`. " +
    "Letter case counts, as it does on Linux. Comments, placeholders, variables that a script sets to something " +
    "else, sub-folders of `scripts/` and `assets/` that the skill lacks, and files that are templates, examples, " +
    "tests, a README or over 2 MiB are not checked. In a skill about writing skills or plugins, only links are.",
  examples: () => ({
    fires: [
      "See [the ports](references/ports.md).",
      "See [the ports][1].\n\n[1]: ports.md",
      withFiles({ "Ports.md": "Brest" }, "![Ports](ports.md)"),
      "Read `references/ports.md`.",
      "Run `scripts/table.py`.",
      "Check the heights with `scripts/table.py`.",
      "The heights are in `scripts/table.py`. Run `scripts/table.py` first.",
      "```sh\npython scripts/table.py --port Brest\n```",
      "1. Print it:\n   ```sh\n   bash ./scripts/table.sh\n   ```",
      withFiles({ "scripts/table.py": "" }, "Run `python scripts/tables.py --port Brest`."),
      "```sh\npython ${CLAUDE_SKILL_DIR}/table.py\n```",
      withFiles({ "run.sh": 'SKILL_DIR="$(dirname "$0")"\ncat "$SKILL_DIR/notes.md"' }),
      inPlugin("Follow [the style](../../style.md)."),
      inPlugin("Follow `../../docs/style.md`."),
      inPlugin("```sh\nsh ${CLAUDE_PLUGIN_ROOT}/scripts/table.sh\n```"),
      inPlugin("Follow [the style](../../style.md).", { "style.md": "Use [our words](words.md)." }),
    ],
    passes: [
      "See [the tables](< https://example.com/tides/>).",
      { "tides/SKILL.md": skillText(`${NAME_LINE}\ndescription: Helps to write a new skill.`, "Add `scripts/a.py`.") },
      withFiles({ "docs/all ports (1).md": "[Up](../SKILL.md)" }, "[A](./docs/all%20ports%20(1).md#top) [B](docs/)"),
      "Write `[text](page.md)`, [a](https://example.com/a.md), [b](#top), [c](url) or [d]({base}/d.md).",
      "1. Write:\n   ```md\n   [text](page.md)\n   ```",
      "Edit `src/index.ts`, and save `references/{port}.md` or `scripts/your-script.sh`.",
      inPlugin("Run `scripts/table.sh`, then see [knots](../knots/notes.md).", {
        "scripts/table.sh": "",
        "skills/knots/notes.md": "",
      }),
      "You can import helpers from `scripts/site.js`. Relative paths (`./assets/hero.png`) count from the page.",
      "Check if `scripts/table.py` exists. Save the table to `assets/table.csv`, then include `../src/tides.c`.",
      "Create `scripts/table.py`. Then run `scripts/table.py`:\n\n```sh\npython scripts/table.py\n```",
      "```sh\ncd harbour\npython scripts/table.py\n```\n\n```yaml\n- run: python scripts/ci.py\n```",
      "```sh\npython scripts/release/notes.py\n```",
      { "templates/tides/SKILL.md": skillText(undefined, "See [one](references/one.md).") },
      "The ports are in the harbour skill's `references/ports.md`.",
      withFiles({ "north/steps/read.md": "See `references/ports.md`.", "north/references/ports.md": "" }),
      withFiles({ "check.sh": 'SKILL_PATH="$1"\ncat "$SKILL_PATH/notes.md"' }),
      inPlugin("Run `scripts/check.sh`.", { "scripts/check.sh": 'cat "$SKILL_DIR/notes.md"' }),
      inPlugin('```js\nimport { port } from "../ports.js";\n```'),
    ],
  }),
  *check(reference) {
    const { written, form, file, line, column, problem, target = "", skill } = reference;
    if (problem !== "missing" || !isMeantAsFile(reference) || IS_TEMPLATE.test(skill.path ?? "")) return;
    if (form !== "link" && TEACHES_AUTHORING.test(skill.description)) return;
    const isBare = form !== "link" && !reference.variable;
    const isOwn = reference.variable !== "plugin" && isWithin(file, skill.path ?? "");
    const [, folder] = (isOwn && SKILL_FOLDER.exec(reference.path)) || [];
    const has = (wanted: string) => skill.files.some(({ path }) => isWithin(path, wanted));
    // The agent finds a file that is only deeper than it is told.
    if (isBare && folder && skill.files.some(({ path }) => path.endsWith(`/${reference.path}`))) return;
    const lacksFolder = folder && !has(folder);
    // Any project may have scripts/ or assets/, and one with sub-folders that the skill lacks surely is the project's.
    const mayBeUsers = isBare && folder !== undefined && folder !== "references";
    const subfolder = cleanPath(parentOf(reference.path));
    if (mayBeUsers && !has(subfolder) && (subfolder !== folder || IN_PROJECT.test(file))) return;
    const name = baseName(target.replaceAll("\\", "/")).toLowerCase();
    const near = skill.files.find(({ path }) => baseName(path).toLowerCase() === name && !COMMON_NAME.test(name));
    const noun = form === "link" ? "link" : "path";
    const message = `The ${noun} ${form === "link" ? "to " : ""}${quote(written)} leads to nothing that the skill publishes.`;
    const toAdd = lacksFolder ? `The skill has no ${folder} folder. Add it` : "Add the file";
    const at = { file, line, column, message };
    if (near) {
      const cause = `moved to ${joinPath(skill.path ?? "", parentOf(near.path))}`;
      yield { ...at, hint: `Did you mean ${quote(near.path)}?`, cause };
    } else if (mayBeUsers && lacksFolder) {
      yield { ...at, hint: `${toAdd}, or start a path in the user's project with <project>/.`, cause: `no ${folder}` };
    } else yield { ...at, hint: `${toAdd}, or correct or remove the ${noun}.`, cause: whatIsMissing(reference) };
  },
});

/** What is missing, from whatever depth and in however many skills it is named: a whole folder, or else the file. */
function whatIsMissing({ form, path, variable, target = "", skill }: DeadReference): string {
  const home = skill.path ?? "";
  if (variable === "plugin" || !isWithin(target, home)) return target;
  const named = path.replace(/^(\.{1,2}\/)+/, "");
  const inSkill = form === "link" && !SKILL_FOLDER.test(path) ? pathBelow(target, home) : named;
  const folders = [...ancestorsOf(HAS_EXTENSION.test(inSkill) ? inSkill : `${inSkill}/file`)];
  const folder = folders.findLast((each) => !skill.files.some((file) => isWithin(file.path, each)));
  // Any skill may have lost its own references/ or scripts/.
  return SKILL_FOLDER.test(`${folder}/`) ? joinPath(home, folder ?? "") : (folder ?? named);
}

/** Whether the author surely means a file that comes with the skill, and not one in the user's project. */
export function isMeantAsFile({ form, path, variable, isDoubtful }: Reference): boolean {
  if (form === "link") return true;
  if (isDoubtful || STAND_IN.test(path) || !HAS_EXTENSION.test(path)) return false;
  if (variable) return variable !== "script";
  if (form === "command") return true;
  return form === "inline code" && (climbs(path) ? LIKE_A_SKILLS_FILE : SKILL_FOLDER).test(path);
}
