// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the variables that skills write.
import { describe, expect, test } from "vitest";
import { zipOf } from "../../catalog/publish/zip.ts";
import { noise } from "../../catalog/read/lint-rules/examples.ts";
import { skillquay } from "../support/cli.ts";
import { folderOf } from "../support/files.ts";
import { repositoryOf } from "../support/git.ts";
import { asSource, catalogOf, open, SOURCE_KINDS } from "../support/sources.ts";
import { plugin, sharedPaths, skill } from "./support.ts";

const KIT = {
  ...plugin("kit"),
  "kit/tools/guide.md": "Guide.",
  "kit/tools/index.py": "import helper\n",
  "kit/tools/helper.py": "",
  "kit/tools/unused.md": "Unused.",
  "kit/lib/util.js": "",
  "kit/src/app.ts": "",
  "src/billing.ts": "Private.",
};
const ALL_TOOLS = ["kit/tools/guide.md", "kit/tools/helper.py", "kit/tools/index.py", "kit/tools/unused.md"];
const carriedBy = async (files) => sharedPaths((await catalogOf({ ...KIT, ...files })).resolve("a"));

test.each([
  ["[the guide](../../tools/guide.md#top)", ["kit/tools/guide.md"]],
  ["[guide]: <../../tools/guide.md>", ["kit/tools/guide.md"]],
  ["Read `../../tools/guide.md`.", ["kit/tools/guide.md"]],
  ["Read @../../tools/guide.md.", ["kit/tools/guide.md"]],
  ["Read `tools/guide.md`.", ["kit/tools/guide.md"]],
  ["[the guide](${CLAUDE_PLUGIN_ROOT}/tools/guide.md)", ["kit/tools/guide.md"]],
  ['```sh\npython "$PLUGIN_ROOT"/tools/index.py\n```', ["kit/tools/helper.py", "kit/tools/index.py"]],
  ["Read `${CLAUDE_SKILL_DIR}/../../tools/guide.md`.", ["kit/tools/guide.md"]],
  ["Read `../../tools/{name}.md`.", ALL_TOOLS],
  ["Browse [the tools](../../tools).", ALL_TOOLS],
  ["Edit `src/app.ts`, in `../..` or `${CLAUDE_PLUGIN_ROOT}/`. <!-- ../../tools/guide.md -->", []],
  ["See [billing](../../../src/billing.ts) and `${CLAUDE_PLUGIN_ROOT}/../src/billing.ts`.", []],
  ["See https://example.com/../../tools/guide.md.", []],
])("the text %j carries %j", async (body, expected) => {
  expect(await carriedBy(skill("kit/skills/a", body))).toEqual(expected);
});

test.each([
  ["run.sh", '. "$(dirname "$0")/../../../lib/util.js"'],
  ["run.sh", 'ROOT=$(cd "$(dirname "$0")/../../.." >/dev/null && pwd)\nnode "$ROOT/lib/util.js"'],
  ["run.sh", 'DIR="${BASH_SOURCE%/*}"\nTOP="$DIR/../.."\n. "${TOP}"/../lib/util.js'],
  ["run.sh", 'node "$(cd "$(dirname "$0")/../../.." && pwd)/lib/util.js"'],
  ["run.sh", 'KIT="${CLAUDE_PLUGIN_ROOT:-..}"\nnode "$KIT/lib/util.js"'],
  ["run.py", 'HERE = os.path.dirname(os.path.abspath(__file__))\nos.path.join(HERE, "../../../lib/util.js")'],
  ["run.py", 'ROOT = Path(__file__).parents[2]\nROOT.parent / "lib" / "util.js"'],
  ["run.js", 'require("../../../lib/util")'],
  ["run.js", 'join(__dirname, "..", "..", "..", "lib", "util.js")'],
  ["run.py", 'Path(__file__).resolve().parents[3] / "lib" / "util.js"'],
  ["run.py", 'Path(__file__).parent.parent.parent.parent / "lib"'],
  ["run.py", 'os.path.join(os.environ["CLAUDE_PLUGIN_ROOT"], "lib", "util.js")'],
])("the script %s with %j carries what it names", async (name, text) => {
  const files = { ...skill("kit/skills/a"), [`kit/skills/a/scripts/${name}`]: text };
  expect(await carriedBy(files)).toEqual(["kit/lib/util.js"]);
});

test.each([
  ["run.sh", 'cat "$PROJECT_ROOT/tools/guide.md" "${REPO}"/lib/util.js $APP/../../../lib/util.js'],
  ["run.sh", 'cat "$(pwd)/tools/guide.md" $(git rev-parse --show-toplevel)/lib/util.js'],
  ["run.sh", 'ROOT=$(cd ../../.. && pwd)\nnode "$ROOT/lib/util.js"'],
  ["run.sh", 'ROOT="${1:-$(dirname "$0")/../../..}"\nnode "$ROOT/lib/util.js"'],
  ["run.bat", "type %CD%/tools/guide.md"],
  ["run.js", 'join(process.cwd(), "tools/guide.md"); read(`${root}/lib/util.js`)'],
  ["run.py", 'PROJECT_ROOT / "tools/guide.md"; Path.cwd().parent.parent.parent / "lib"; f"{repo}/lib/util.js"'],
  ["run.js", 'import a from "tools/guide.md"; require("tools/helper.py")'],
  ["run.py", "from tools import helper\nimport tools.index"],
  ["notes.md", "Read `$PROJECT_ROOT/../../tools/guide.md`."],
])("in %s, %j means the user's project", async (name, text) => {
  expect(await carriedBy({ ...skill("kit/skills/a"), [`kit/skills/a/scripts/${name}`]: text })).toEqual([]);
});

test("a path that is said to be in a sibling skill is carried from there", async () => {
  const files = { ...skill("kit/skills/a", "See `b`'s `references/rules.md`."), ...skill("kit/skills/b") };
  expect(await carriedBy({ ...files, "kit/skills/b/references/rules.md": "" })).toEqual([
    "kit/skills/b/references/rules.md",
  ]);
});

test("shared files leave a skill's digest as it was", async () => {
  const a = skill("kit/skills/a", "[Guide](../../tools/guide.md)");
  const [alone, inPlugin] = [await catalogOf(a), await catalogOf({ ...KIT, ...a })];
  expect(inPlugin.resolve("a").digest).toBe(alone.resolve("a").digest);
});

describe("what is hidden does not travel", () => {
  const names = (...paths) => skill("kit/skills/a", paths.map((path) => `[it](${path})`).join(" "));
  const B = { ...skill("kit/skills/b", "[Guide](../../tools/guide.md)"), "kit/skills/b/notes.md": "Notes." };
  const zip = (path) => zipOf([{ path, bytes: Buffer.from("Text."), executable: false }]);

  test.each([
    ["an excluded file", { ...names("../../tools/guide.md"), "skillquay.yaml": "exclude: [guide.md]" }],
    ["an ignored file", { ...names("../../tools/guide.md"), ".gitignore": "guide.md" }],
    ["an environment file", { ...names("../../.env.local"), "kit/.env.local": "A=1" }],
    ["a config", { ...names("../../skillquay.yaml"), "kit/skillquay.yaml": "exclude: [plans]" }],
    ["a link out of the plugin", { ...names("../../out.ts"), "kit/out.ts": { symlink: "../src/billing.ts" } }],
    [
      "a folder with such a link",
      {
        ...names("../../out/"),
        "kit/out/src": { symlink: "../../src" },
        "kit/out/b.ts": { symlink: "../../src/billing.ts" },
      },
    ],
    [
      "a withdrawn skill, and what only it names",
      { ...names("../b/SKILL.md"), ...B, "skillquay.yaml": "withdrawn: { b: Old }" },
    ],
    ["a withheld skill", { ...names("../b/notes.md"), ...B, "kit/skills/b/key.txt": `ghp_${noise(36)}` }],
    [
      "a skill withheld for its shared file",
      { ...names("../b/SKILL.md"), ...B, "kit/tools/guide.md": `ghp_${noise(36)}` },
    ],
    ["an unreadable skill", { ...names("../b/notes.md"), ...B, "kit/skills/b/SKILL.md": "" }],
    ["a skill outside paths", { ...names("../b/notes.md"), ...B, "skillquay.yaml": "paths: [kit/skills/a]" }],
    [
      "an archive with an excluded file",
      { ...names("../../all.zip"), "kit/all.zip": zip("plans.md"), "skillquay.yaml": "exclude: [plans.md]" },
    ],
    ["an archive of a skill", { ...names("../../b.zip"), "kit/b.zip": zip("b/SKILL.md") }],
  ])("%s", async (_, files) => {
    expect(await carriedBy(files)).toEqual([]);
  });

  test("a file that the skill names itself stays when another route to it goes", async () => {
    const files = {
      ...names("../b/SKILL.md", "../../tools/guide.md"),
      ...B,
      "skillquay.yaml": "withdrawn: { b: Old }",
    };
    expect(await carriedBy(files)).toEqual(["kit/tools/guide.md"]);
  });

  test("a safety error in a shared file withholds the skill that names it", async () => {
    const catalog = await catalogOf({
      ...KIT,
      ...names("../../tools/guide.md"),
      "kit/tools/guide.md": `ghp_${noise(36)}`,
    });
    expect(() => catalog.resolve("a")).toThrow("is withheld: safety/secret at kit/tools/guide.md:1");
  });
});

describe.each(SOURCE_KINDS)("from a %s source", (kind) => {
  const body =
    "[Guide](../../tools/guide.md) [Plans](../../tools/plans.md) [B](../b/SKILL.md) [Style](../../../common/style.md)";
  const a = (version) => skill("kit/skills/a", body, { version });

  test("a past release has the shared files of its time, less those that are hidden now", async () => {
    const checkout = repositoryOf(
      {
        ...KIT,
        ...a("1.0.0"),
        ...skill("kit/skills/b", "Bad.", { version: "1.0.0" }),
        "kit/tools/plans.md": "Plans.",
        "common/style.md": "Style.",
        "skillquay.yaml": "shared: [common]",
      },
      {
        ...a("2.0.0"),
        ...skill("kit/skills/b", "Good.", { version: "2.0.0" }),
        "kit/tools/guide.md": "New guide.",
        "skillquay.yaml": "history: all\nshared: [common]\nexclude: [plans.md]\nwithdrawn: { b@1.0.0: Bad }",
      },
    );
    const catalog = await open(await asSource(kind, checkout));
    const textsOf = async (reference) =>
      (await catalog.readFiles(catalog.resolve(reference).shared)).map(({ bytes }) => String(Buffer.from(bytes)));
    expect(await textsOf("a@1.0.0")).toEqual(["Guide.", "Style."]);
    expect(await textsOf("a")).toEqual(["New guide.", "Style.", expect.stringContaining("Good.")]);
    expect(catalog.resolve("a@1.0.0").plugin).toEqual({ name: "kit", path: "kit" });
  });
});

test("a folder that is shared no longer leaves past releases too", async () => {
  const a = (version) => skill("skills/a", "[Style](../../common/style.md)", { version });
  const first = { ...a("1.0.0"), "common/style.md": "Style.", "skillquay.yaml": "shared: [common]" };
  const catalog = await open(repositoryOf(first, { ...a("2.0.0"), "skillquay.yaml": "history: all" }));
  expect(catalog.resolve("a@1.0.0").shared).toBeUndefined();
});

const numbered = (count, fileOf) => Object.assign({}, ...Array.from({ length: count }, (_, index) => fileOf(index)));
const EVERY_PAGE = Array.from({ length: 200 }, (_, index) => `[${index}](${index}.md)`).join(" ");

test.each([
  ["two folders that name each other", (n) => ({ [`kit/docs/${n}.md`]: "../more/", [`kit/more/${n}.md`]: "../docs/" })],
  ["files that all name one another", (n) => ({ [`kit/docs/${n}.md`]: EVERY_PAGE })],
])("%s are read in little memory", async (_, fileOf) => {
  const skills = numbered(60, (n) => skill(`kit/skills/s${n}`, "Read ../../docs/ first."));
  const files = numbered(200, fileOf);
  const cwd = folderOf({ ...plugin("kit"), ...skills, ...files });
  const { stdout } = await skillquay(["lint", "--list-shared"], {
    cwd,
    env: { NODE_OPTIONS: "--max-old-space-size=128" },
  });
  expect(stdout.trim().split("\n")).toHaveLength(Object.keys(files).length);
});
