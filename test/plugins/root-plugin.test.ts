// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the variables that skills write.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lintPath } from "../../catalog/gate/gate.ts";
import { openCatalog } from "../../catalog/sources/open-catalog.ts";
import { folderOf } from "../support/files.ts";
import { git, repositoryOf } from "../support/git.ts";
import { asSource, catalogOf, open, SOURCE_KINDS } from "../support/sources.ts";
import { json, marketplace, plugin, sharedPaths, skill } from "./support.ts";

const APP = {
  "config/production.yml": "db: private",
  "db/customers.csv": "id",
  "src/index.ts": 'import "./pricing"',
  "src/pricing.ts": "",
  "manage.py": "import settings",
  "settings.py": "",
  "scripts/seed.js": 'require("../src/index")',
  "scripts/deploy.sh": "cat ${CLAUDE_PLUGIN_ROOT}/config/production.yml",
  "tools/guide.md": "Guide.",
  "assets/live.yml": { symlink: "../config/production.yml" },
  resources: { symlink: "src" },
};
const BOTH = "[Guide](../../tools/guide.md). Never edit ../../config/production.yml.";
const carriedBy = async (files) => sharedPaths((await catalogOf(files)).resolve("a"));

test.each([
  ["Never edit ../../config/production.yml.", [], "config"],
  ["Nor anything in ../../db/ by hand.", [], "db"],
  ["[Settings](../../settings.py)", [], "settings.py"],
  ["Browse `${CLAUDE_PLUGIN_ROOT}/db/`.", [], "db"],
  ["Read `${CLAUDE_SKILL_DIR}/../../db/customers.csv`.", [], "db"],
  ["Read `../../tools/../db/customers.csv`.", [], "db"],
  ["Read `assets/live.yml`.", [], "config"],
  ["Browse ../../assets/.", [], "config"],
  ["Read `${CLAUDE_PLUGIN_ROOT}/resources/pricing.ts`.", [], "src"],
  ["Run `scripts/seed.js`.", ["scripts/seed.js"], "src"],
  ["Run `scripts/deploy.sh`.", ["scripts/deploy.sh"], "config"],
  ["Run `${CLAUDE_PLUGIN_ROOT}/manage.py`.", ["manage.py"], "settings.py"],
  ["Run `${CLAUDE_PLUGIN_ROOT}/src/index.ts`.", ["src/index.ts"], "src"],
])("%j carries %j, and lint offers to share %s", async (body, carried, folder) => {
  const files = { ...plugin(""), ...APP, ...skill("skills/a", body) };
  expect(await carriedBy(files)).toEqual(carried);
  const { findings } = await lintPath(folderOf(files));
  expect(findings).toMatchObject([
    { rule: "quality/escaping-link", hint: expect.stringContaining(`shared: [${folder}]`) },
  ]);

  const configured = { ...files, "skillquay.yaml": /shared: \[.*\]/.exec(findings[0].hint)[0] };
  expect((await lintPath(folderOf(configured))).findings).toEqual([]);
  expect((await carriedBy(configured)).length).toBeGreaterThan(carried.length);
});

test("the line that lint offers keeps the folders that are shared already", async () => {
  const files = { ...plugin(""), "my, notes/a.md": "", ...skill("skills/a", "[A](<../../my, notes/a.md>)") };
  const { findings } = await lintPath(folderOf({ ...files, "skillquay.yaml": "shared: [common]", "common/a.md": "" }));
  expect(findings[0].hint).toContain('shared: [common, "my, notes"]');
});

test("what a skill names by a variable, and its sibling skills, need no config", async () => {
  const body =
    "Run `${CLAUDE_PLUGIN_ROOT}/manage.py` with `${CLAUDE_PLUGIN_ROOT}/settings.py`. See [b](../b/SKILL.md).";
  const files = { ...plugin("", { skills: "./agent" }), ...APP, ...skill("agent/a", body), ...skill("agent/b") };
  expect(await carriedBy(files)).toEqual(["agent/b/SKILL.md", "manage.py", "settings.py"]);
  expect((await lintPath(folderOf(files))).findings).toEqual([]);
});

test.each([
  ["Codex's manifest", { ".codex-plugin/plugin.json": json({ name: "kit" }) }],
  ["Cursor's manifest", { ".cursor-plugin/plugin.json": json({ name: "kit", skills: "./" }) }],
  ["Agent Plugins", { "plugin.json": json({ $schema: "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json" }) }],
  ["a marketplace's entry", marketplace([{ name: "kit", source: "./", skills: ["./skills/a"] }])],
])("%s at the top shares no application file", async (_, manifest) => {
  expect(await carriedBy({ ...manifest, ...APP, ...skill("skills/a", BOTH) })).toEqual(["tools/guide.md"]);
});

describe("the top is the repository's, whichever folder is named", () => {
  const ROOT = { ...plugin(""), ...APP, ...skill("skills/a", BOTH) };
  const BELOW = Object.fromEntries(Object.entries(ROOT).map(([path, content]) => [`kit/${path}`, content]));
  const carriedFrom = async (spec) => sharedPaths((await openCatalog([spec])).resolve("a"));

  test.each(["folder", "git"])("a sub-folder of a %s source", async (kind) => {
    const from = (checkout, path) =>
      carriedFrom(kind === "git" ? { location: `file://${checkout}`, path } : { location: join(checkout, path) });
    expect(await from(repositoryOf(ROOT), "skills")).toEqual(["tools/guide.md"]);
    expect(await from(repositoryOf(BELOW), "kit")).toEqual(["config/production.yml", "tools/guide.md"]);
  });

  test("a checkout inside the source", async () => {
    const location = folderOf(BELOW);
    git(join(location, "kit"), "init");
    expect(await carriedFrom({ location })).toEqual(["kit/tools/guide.md"]);
  });
});

describe.each(SOURCE_KINDS)("a past release from a %s source", (kind) => {
  const a = (folder, version) => skill(folder, `${BOTH} Run \`\${CLAUDE_PLUGIN_ROOT}/settings.py\`.`, { version });
  const TODAY = { ...plugin(""), ...APP, ...a("skills/a", "2.0.0"), "skillquay.yaml": "history: all" };

  test.each([
    ["never shared", {}],
    ["shared no longer", { "skillquay.yaml": "shared: [config]" }],
  ])("has no application file that is %s", async (_, config) => {
    const checkout = repositoryOf({ ...TODAY, ...a("skills/a", "1.0.0"), ...config }, TODAY);
    const catalog = await open(await asSource(kind, checkout));
    expect(sharedPaths(catalog.resolve("a@1.0.0"))).toEqual(["settings.py", "tools/guide.md"]);
  });
});
