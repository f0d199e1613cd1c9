import { describe, expect, test } from "vitest";
import { layoutOf } from "../../catalog/model/disk-layout.ts";
import { requirementsOf } from "../../catalog/model/requirements.ts";
import { openCatalog } from "../../catalog/sources/open-catalog.ts";
import { folderOf } from "../support/files.ts";
import { repositoryOf } from "../support/git.ts";
import { asSource, catalogOf, open, SOURCE_KINDS } from "../support/sources.ts";
import { json, marketplace, plugin, skill } from "./support.ts";

const TWO_PLUGINS = {
  ...marketplace([
    { name: "ops", source: "./plugins/operations", category: "Operations" },
    { name: "billing", source: "./plugins/billing" },
    { name: "remote", source: { source: "github", repo: "acme/remote" } },
  ]),
  ...plugin("plugins/operations", {
    name: "ops",
    author: { name: "Ops team" },
    license: "MIT",
    mcpServers: { pager: { command: "pager" } },
  }),
  "plugins/operations/hooks/hooks.json": json({ description: "Guards", hooks: { PreToolUse: [] } }),
  "plugins/operations/agents/reviewer.md": "Review.",
  "plugins/operations/commands/ship.md": "Ship.",
  ...skill("plugins/operations/skills/deploy", "Deploy the service."),
  ...skill("plugins/operations/skills/page", "Page.", { category: "On call" }),
  ...skill("plugins/billing/skills/deploy", "Deploy the prices."),
  ...skill("loose", "In no plugin."),
};

describe.each(SOURCE_KINDS)("from a %s source", (kind) => {
  test("a plugin is a pack, lends its fields, and names its skills", async () => {
    const catalog = await open(await asSource(kind, repositoryOf(TWO_PLUGINS)));
    expect(catalog.resolve("ops:deploy")).toMatchObject({
      id: "operations/deploy",
      category: "Operations",
      author: "Ops team",
      license: "MIT",
    });
    expect(catalog.resolve("/Billing:deploy").id).toBe("billing/deploy");
    expect(catalog.resolve("ops:page").category).toBe("On call");
    expect(() => catalog.resolve("billing:page")).toThrow('No skill has the id "billing:page"');
    expect(catalog.resolve("loose").plugin).toBeUndefined();
    expect(catalog.manifest.packs.map(({ name, skills }) => [name, skills])).toEqual([
      ["billing", ["billing/deploy"]],
      ["ops", ["operations/deploy", "page"]],
    ]);
    expect(catalog.manifest.plugins[1].parts.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
      "hook PreToolUse",
      "MCP server pager",
      "agent reviewer",
      "command ship",
    ]);
  });

  test("a folder inside a plugin keeps its plugin, its category and its shared files", async () => {
    const files = {
      ...TWO_PLUGINS,
      ...skill("plugins/operations/skills/deploy", "Ask [the reviewer](../../agents/reviewer.md)."),
    };
    const location = await asSource(kind, repositoryOf(files));
    const catalog = await openCatalog([{ location, path: "plugins/operations/skills" }]);
    const deploy = catalog.resolve("ops:deploy");
    expect(deploy).toMatchObject({ id: "deploy", category: "Operations" });
    expect(Buffer.from(await catalog.readFile(deploy.shared[0])).toString()).toBe("Review.");
    expect(catalog.manifest.packs).toMatchObject([{ name: "ops", skills: ["deploy", "page"] }]);
  });
});

test.each([
  [
    "Agent Plugins",
    "plugin.json",
    json({ $schema: "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", name: "kit" }),
  ],
  ["Codex", ".codex-plugin/plugin.json", json({ name: "kit" })],
  ["Cursor", ".cursor-plugin/plugin.json", json({ name: "kit" })],
  [
    "a Codex marketplace",
    ".agents/plugins/marketplace.json",
    json({ plugins: [{ name: "kit", source: { source: "local", path: "./" } }] }),
  ],
  [
    "a manifest with a BOM, CRLF and comments",
    ".claude-plugin/plugin.json",
    '\ufeff{\r\n// ours\r\n"name": "kit",\r\n}',
  ],
  ["a manifest that is cut short", ".claude-plugin/plugin.json", '{ "name": "kit", "author": {'],
])("%s makes a plugin", async (_, path, text) => {
  const catalog = await catalogOf({ [`box/${path}`]: text, ...skill("box/skills/tides") });
  expect(catalog.resolve("kit:tides").plugin).toEqual({ name: "kit", path: "box" });
});

test("another program's plugin.json makes no plugin", async () => {
  const catalog = await catalogOf({ "plugin.json": json({ name: "panel" }), ...skill("skills/tides") });
  expect(catalog.manifest.plugins).toBeUndefined();
});

test("a marketplace may divide one folder's skills among several plugins", async () => {
  const entry = (name, ...skills) => ({ name, source: "./", strict: false, skills });
  const catalog = await catalogOf({
    ...marketplace([entry("sea", "./skills/tides"), entry("land", "./skills/roads")]),
    ...skill("skills/tides"),
    ...skill("skills/roads"),
    ...skill("skills/spare"),
  });
  expect(catalog.skills.map(({ plugin }) => plugin?.name)).toEqual(["land", undefined, "sea"]);
});

test("a skill that a plugin has as a link or a copy is its member", async () => {
  const catalog = await catalogOf({
    ...plugin("plugins/sea"),
    ...skill("skills/tides"),
    ...skill("skills/knots"),
    ...skill("plugins/sea/skills/knots"),
    "plugins/sea/skills/tides": { symlink: "../../../skills/tides" },
  });
  expect(catalog.resolve("sea:tides").path).toBe("skills/tides");
  expect(catalog.resolve("sea:knots").plugin).toEqual({ name: "sea", path: "plugins/sea" });
});

test("withdrawing plugin:skill spares its namesake, and a plugin with nothing left is not listed", async () => {
  const catalog = await catalogOf({
    ...TWO_PLUGINS,
    "skillquay.yaml": 'withdrawn: { "ops:deploy": Unsafe, page: Old }',
  });
  expect(catalog.skills.map(({ id }) => id)).toEqual(["billing/deploy", "loose"]);
  expect(catalog.manifest.plugins.map(({ id }) => id)).toEqual(["billing"]);
  expect(catalog.manifest.packs.map(({ name }) => name)).toEqual(["billing"]);
  expect(() => catalog.resolve("ops:page")).toThrow("withdrawn: Old");
});

test("plugin:skill is withdrawn through a rename, and in an additional source", async () => {
  const theirs = folderOf({ ...plugin(""), ...skill("skills/deploy"), ...skill("skills/page") });
  const config = 'renames: { tides: tables }\nwithdrawn: { "kit:tides": Old, "vendor/kit:deploy": Unsafe }';
  const ours = folderOf({
    ...plugin(""),
    ...skill("skills/tables"),
    ...skill("skills/knots"),
    "skillquay.yaml": config,
  });
  const broken = { location: folderOf({}), scope: "empty" };
  const catalog = await openCatalog([{ location: ours }, { location: theirs, scope: "vendor" }, broken]);
  expect(catalog.manifest.plugins.map(({ id, skills }) => [id, skills])).toEqual([
    ["kit", ["knots"]],
    ["vendor/kit", ["vendor/page"]],
  ]);
  expect(catalog.resolve("vendor/kit:page").id).toBe("vendor/page");
});

describe("requirements", () => {
  const needs = (catalog, id) => {
    const { skills, unmet } = requirementsOf(catalog, catalog.resolve(id));
    return [...skills.map(({ id, version }) => [id, version].join("@")), ...unmet.map(({ problem }) => problem)];
  };

  test("follow cycles and renames, and prefer the skill in the same plugin", async () => {
    const catalog = await catalogOf({
      ...TWO_PLUGINS,
      ...skill("plugins/operations/skills/page", "Page.", { requires: "deploy, old-name" }),
      ...skill("loose", "Loose.", { requires: "ops:page", version: "1.0.0" }),
      "skillquay.yaml": "renames: { old-name: loose }",
    });
    expect(needs(catalog, "page")).toEqual(["operations/deploy@", "loose@1.0.0"]);
    const { files, folder, pluginRoot } = layoutOf(catalog, catalog.resolve("page"));
    expect([folder, pluginRoot]).toEqual(["plugins/operations/skills/page", "plugins/operations"]);
    expect(files.map(({ path }) => path)).toContain("plugins/operations/skills/deploy/SKILL.md");
  });

  test("take the release that fits every range, or say that none does", async () => {
    const base = (version) => skill("base", version, { version });
    const catalog = await open(
      repositoryOf({ ...base("1.0.0"), "skillquay.yaml": "history: all" }, base("1.5.0"), {
        ...base("2.0.0"),
        ...skill("old", "Old.", { requires: "base@^1" }),
        ...skill("fits", "Fits.", { requires: "base, old" }),
        ...skill("torn", "Torn.", { requires: "base@^2, old, gone" }),
      }),
    );
    expect(needs(catalog, "fits")).toEqual(["base@1.5.0", "old@"]);
    expect(needs(catalog, "torn")).toEqual([
      "base@2.0.0",
      "old@",
      'No skill has the id "gone".',
      "base@2.0.0 is needed too, and only one can be used.",
    ]);
  });

  test("stay in their own source unless they name a scope", async () => {
    const ours = folderOf({ ...skill("a", "A.", { requires: "tdd, vendor/lint" }), ...skill("style") });
    const theirs = folderOf({ ...skill("tdd"), ...skill("lint", "Lint.", { requires: "style" }) });
    const catalog = await openCatalog([{ location: ours }, { location: theirs, scope: "vendor" }]);
    expect(needs(catalog, "a")).toEqual([
      "vendor/lint@",
      'No skill of its source has the id "tdd", though vendor/tdd has that name.',
      'No skill has the id "vendor/style".',
    ]);
  });
});

test("copies of one text are different skills if their shared files differ", async () => {
  const copyIn = (name, runbook) => ({
    ...plugin(name),
    ...skill(`${name}/skills/deploy`, "Follow [the runbook](../../tools/runbook.md)."),
    [`${name}/tools/runbook.md`]: runbook,
  });
  const catalog = await catalogOf({
    ...copyIn("ops", "Ours."),
    ...copyIn("sre", "Ours."),
    ...copyIn("web", "Theirs."),
  });
  expect(catalog.skills.map(({ id }) => id)).toEqual(["ops/deploy", "web/deploy"]);
  const runbookOf = async (id) => String(await catalog.readFile(catalog.resolve(id).shared[0]));
  expect([await runbookOf("sre:deploy"), await runbookOf("web:deploy")]).toEqual(["Ours.", "Theirs."]);
});
