import { join } from "node:path";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { folderOf, skillMd, writeFiles } from "../../test/support/files.ts";
import { git, repositoryOf } from "../../test/support/git.ts";
import { decodeText } from "../base/text.ts";
import { listFolder } from "../tree/disk.ts";
import { bodyOf } from "./frontmatter/parse.ts";
import { loadTree } from "./load-tree.ts";
import { readTree } from "./read-tree.ts";

async function readListed(tree) {
  const reading = await readTree(await loadTree(tree), { rules: [] });
  return {
    ...reading,
    ids: reading.skills.map(({ id }) => id),
    paths: reading.skills[0]?.files.map(({ path }) => path),
    said: reading.findings.map(({ rule, file }) => `${rule} ${file}`),
  };
}
const readFolder = async (folder) => readListed(await listFolder(folder));
const read = (files) => readFolder(folderOf(files));
const zip = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)])));
const good = { "good/SKILL.md": skillMd("good") };

describe("a file as people save it", () => {
  const clean =
    '---\nname: tea\ndescription: "Brews thé."\nmetadata:\n  tags: hot, wet\n  version: 1.10\n---\n\nBrew.\n';
  const utf16 = Buffer.from(`\ufeff${clean}`, "utf16le");
  test.each(
    Object.entries({
      CRLF: clean.replaceAll("\n", "\r\n"),
      CR: clean.replaceAll("\n", "\r"),
      "a byte order mark": `\ufeff${clean}`,
      "UTF-16LE": utf16,
      "UTF-16BE": Buffer.from(utf16).swap16(),
      tabs: clean.replaceAll("  ", "\t"),
      "spaces after the dashes": clean.replaceAll("---", "---  "),
      "a blank first line": `\n${clean}`,
      "a title first": `# Tea\n\n${clean}`,
      "no closing dashes": clean.replace("\n---\n", "\n"),
      "no closing dashes, and a rule in the body": `${clean.replace("\n---\n", "\n\n# Tea\n")}\n---\n\nPour.\n`,
      "no opening dashes": clean.slice(4),
      "four dashes": clean.replaceAll("---", "----"),
      "dashes from a word processor": clean.replaceAll("---", "—"),
      "dots to close": clean.replace("\n---\n", "\n...\n"),
      "a heading on the closing line": clean.replace("\n---\n", "\n---# Tea\n"),
      "---yaml": clean.replace("---", "---yaml"),
      "every line indented": clean.replace(/^/gm, "  "),
      "an invisible character first": `\u200b${clean}`,
      "a code fence around it": `\`\`\`markdown\n${clean}\`\`\`\n`,
      "a long licence first": `<!--\n${"All rights reserved.\n".repeat(200)}-->\n${clean}`,
      "full-width colons": clean.replace(/^(\w+): /gm, "$1："),
      "quotes around a list": clean.replace("hot, wet", `'["hot", "wet"]'`),
      "a repeated key": clean.replace("name: tea", "name: tea\nname: tea"),
    }),
  )("with %s gives the clean result", async (_, content) => {
    expect(bodyOf(decodeText(Buffer.from(content)))).toContain("Brew.");
    const { skills } = await read({ "Thé vert/tea/SKILL.md": content });
    expect(skills).toMatchObject([{ id: "tea", description: "Brews thé.", version: "1.10", tags: ["hot", "wet"] }]);
  });

  test("UTF-16 with no mark is named as the cause", async () => {
    const { findings } = await read({ "tea/SKILL.md": Buffer.from(clean, "utf16le") });
    expect(findings[0].message).toContain("UTF-16");
  });

  test("a SKILL.md.txt is pointed out", async () => {
    expect((await read({ "tea/SKILL.md.txt": clean })).said).toEqual(["quality/left-out tea/SKILL.md.txt"]);
  });
});

describe("frontmatter", () => {
  test.each([
    ["description: `git` tricks", "`git` tricks"],
    ['description: "Never closed', "Never closed"],
    ["description: [a] [b]", "[a] [b]"],
    ["description: Use when: asked\n  to, and: only then", "Use when: asked to, and: only then"],
    ["description:\n  Tidies up.\n  Use when: asked", "Tidies up. Use when: asked"],
    ["description:No space", "No space"],
    ["description: Fine\nmetadata:\n  note: a: b", "Fine"],
  ])("%j is served after one retry, and is an error", async (yaml, description) => {
    const { skills, said } = await read({ "a/SKILL.md": `---\nname: a\n${yaml}\n---\nBody.\n` });
    expect(skills).toMatchObject([{ description }]);
    expect(said).toEqual(["spec/yaml a/SKILL.md"]);
  });

  test("a broken item costs only its quotes, and is reported on its own line", async () => {
    const { skills, findings } = await read({ "a/SKILL.md": skillMd("a", { extra: "tags:\n  - docs\n  - *.md" }) });
    expect(skills[0].tags).toEqual(["docs", "*.md"]);
    expect(findings).toMatchObject([{ rule: "spec/yaml", line: 6 }]);
  });

  test("a description that YAML takes for a mapping keeps its words", async () => {
    const { skills } = await read({ "a/SKILL.md": skillMd("a", { description: "\n  Use when: asked" }) });
    expect(skills[0].description).toBe("Use when: asked");
  });

  test("an error has its true line", async () => {
    const { findings } = await read({ "a/SKILL.md": "---\r\nname: a\r\n\r\ndescription: a: b\r\n---\r\n" });
    expect(findings).toMatchObject([{ line: 4, column: 14 }]);
  });

  test.each(["js", "JS", "javascript"])("---%s is never run", async (language) => {
    const { skills, said } = await read({
      "a/SKILL.md": `---${language}\n{ name: (globalThis.ran = "x") }\n---\nBody.\n`,
    });
    expect(globalThis.ran).toBeUndefined();
    expect(skills).toMatchObject([{ id: "a", description: "Body." }]);
    expect(said).toEqual(["spec/frontmatter a/SKILL.md"]);
  });

  test("an alias is its anchor's value", async () => {
    const { skills } = await read({ "a/SKILL.md": "---\nname: a\nsummary: &text Shared.\ndescription: *text\n---\n" });
    expect(skills[0].description).toBe("Shared.");
  });

  test("a missing description is the first paragraph", async () => {
    const { skills } = await read({ "a/SKILL.md": "<!-- note -->\n# Title\nFirst\nparagraph.\n\nSecond.\n" });
    expect(skills[0].description).toBe("First paragraph.");
  });
});

describe("a side-car", () => {
  test("in JSON with a comment keeps its fields, and is an error", async () => {
    const { skills, findings } = await read({ ...good, "good/skill.json": '{\n// Why\n"version": "1.0"\n}' });
    expect(skills).toMatchObject([{ version: "1.0" }]);
    expect(findings).toMatchObject([{ rule: "spec/yaml", file: "good/skill.json", line: 2 }]);
  });

  test("alone at the root gives the id, and its first Markdown file the instructions", async () => {
    const { skills } = await read({ "skill.yaml": "name: Tea\nfiles: [a.py, b.md]", "a.py": "pass", "b.md": "Brew." });
    expect(skills).toMatchObject([{ id: "tea", entry: "b.md" }]);
  });
});

describe("ids", () => {
  test("namesakes are all served, told apart by the fewest folders", async () => {
    const { ids, findings } = await read({
      "plugins/billing/skills/deploy/SKILL.md": skillMd("deploy", { body: "One." }),
      "plugins/ops/skills/deploy/SKILL.md": skillMd("deploy", { body: "Two." }),
      "skills/a-b/SKILL.md": skillMd("a-b", { body: "One." }),
      "skills/a_b/SKILL.md": skillMd("a-b", { body: "Two." }),
    });
    expect(ids).toEqual(["a_b/a-b", "billing/deploy", "ops/deploy", "skills/a-b"]);
    expect(findings[0]).toMatchObject({ rule: "spec/shared-name", line: 2 });
    expect(findings[0].message).toContain("plugins/ops/skills/deploy");
  });

  test("are never empty, and differ, for folders with no Latin letter", async () => {
    const { ids } = await read({ "周报/SKILL.md": skillMd("周报"), "日报/SKILL.md": skillMd("日报") });
    expect(new Set(ids).size).toBe(2);
    for (const id of ids) expect(id).toMatch(/^skill-[0-9a-f]{8}$/);
  });
});

describe("what is left out", () => {
  test("ignored files, and links to them, into .git or out of the source", async () => {
    const outside = folderOf({ "secret.txt": "private" });
    const checkout = repositoryOf({ ".gitignore": "*.log\n", "a/SKILL.md": skillMd("a"), "shared.md": "Shared." });
    writeFiles(checkout, {
      "a/debug.log": "private",
      "a/new.md": "Not yet committed.",
      "a/to-git": { symlink: "../.git/config" },
      "a/to-ignored": { symlink: "debug.log" },
      "a/to-outside": { symlink: join(outside, "secret.txt") },
      "a/to-parent": { symlink: ".." },
      "a/to-shared.md": { symlink: "../shared.md" },
    });
    const { paths, said, findings } = await readFolder(checkout);
    expect(paths).toEqual(["SKILL.md", "new.md", "to-shared.md"]);
    expect(said).toEqual(["git", "ignored", "outside", "parent"].map((to) => `portability/symlink a/to-${to}`));
    expect(JSON.stringify(findings)).not.toContain(outside);
  });

  test("an ignored folder is read when it is the one named", async () => {
    const checkout = writeFiles(repositoryOf({ ".gitignore": "local/\n" }), { "local/a/SKILL.md": skillMd("a") });
    expect((await readFolder(join(checkout, "local"))).ids).toEqual(["a"]);
    expect((await readFolder(checkout)).ids).toEqual([]);
  });

  test(".env files and fixtures, with a word; litter in silence", async () => {
    const { ids, paths, said } = await read({
      "a/SKILL.md": skillMd("a"),
      "a/.env": "KEY=1",
      "a/.env.example": "KEY=",
      "a/.DS_Store": "",
      "a/._SKILL.md": "",
      "a/env-link": { symlink: ".env" },
      "fixtures/SKILL.md": skillMd("fixtures"),
      "test/fixtures/b/SKILL.md": skillMd("b"),
    });
    expect(ids).toEqual(["a", "fixtures"]);
    expect(paths).toEqual([".env.example", "SKILL.md"]);
    expect(said).toEqual([
      "quality/left-out a/.env",
      "portability/symlink a/env-link",
      "quality/left-out test/fixtures/b/SKILL.md",
    ]);
  });

  test("files that only look like skills, with no error", async () => {
    const { ids, said } = await read({
      ...good,
      ".github/workflows/skill.yml": "name: Lint",
      "docs/skill.md": "About skills.",
      "media/logos.zip": zip({ "/logo.png": "" }),
      "outer.zip": zip({ "inner.skill": "" }),
      "voice/skill.json": '{"manifest": {}}',
    });
    expect(ids).toEqual(["good"]);
    expect(said).toEqual(["docs/skill.md", "outer.zip", "voice/skill.json"].map((file) => `quality/left-out ${file}`));
  });

  test("whatever the config excludes or does not list", async () => {
    const { ids, paths } = await read({
      "skillquay.yaml": "paths: [./skills/, test/fixtures]\nexclude: [./skills/draft, '*.psd']\n",
      "skills/a/SKILL.md": skillMd("a"),
      "skills/a/art.psd": "",
      "skills/draft/SKILL.md": skillMd("draft"),
      "skills/linked": { symlink: "../vendor/linked" },
      "test/fixtures/named/SKILL.md": skillMd("named"),
      "vendor/linked/SKILL.md": skillMd("linked"),
      "vendor/other/SKILL.md": skillMd("other"),
    });
    expect(ids).toEqual(["a", "linked", "named"]);
    expect(paths).toEqual(["SKILL.md"]);
  });

  test("a submodule gets a finding", async () => {
    const checkout = repositoryOf(good);
    git(checkout, "-c", "protocol.file.allow=always", "submodule", "add", repositoryOf({ "README.md": "" }), "vendor");
    expect((await readFolder(checkout)).said).toEqual(["portability/submodule vendor"]);
  });
});

describe("the config", () => {
  const configOf = (content, name = "skillquay.yaml") =>
    listFolder(folderOf({ [name]: content }))
      .then(loadTree)
      .then(({ config }) => config);

  test("reads as typed, whatever the encoding or spelling", async () => {
    const text = "title: Équipe\r\nhistory: 1e10000\r\nexclude:\r\n";
    const expected = { title: "Équipe", history: "1e10000", exclude: [] };
    expect(await configOf(Buffer.from(`\ufeff${text}`, "utf16le"))).toMatchObject(expected);
    expect(await configOf(text, "Skillquay.yml")).toMatchObject(expected);
    expect(await configOf("# Nothing yet.\n")).toMatchObject({ exclude: [] });
  });

  test.each([
    ["title: A\nexlude: [x]\n", 'skillquay.yaml:2:1: unknown key "exlude"'],
    ["accent: #0b6e6e\n", "quoted hex colour"],
    ["packs:\n\tbase: []\n", "Tabs"],
    ["title: A\n---\nexclude: [x]\n", "skillquay.yaml:2:1: invalid YAML: A second document"],
    ["title:\u00a0A\nbranch: main\n", "no-break"],
    ["title: Skills: ours\n", "needs quotes"],
    ["```yaml\ntitle: A\n```\n", "code fence"],
    ["exclude: drafts\n", "exclude: expected a list"],
    ["waivers:\n  - { rule: a, path: b }\n", "skillquay.yaml:2:5: waivers.0.reason: this key is missing"],
    ["withdrawn:\n  deploy@: Broken\n", "id@version"],
    [Buffer.from("title: Équipe", "latin1"), "not UTF-8"],
  ])("%j is refused with its cause", async (content, cause) => {
    await expect(configOf(content)).rejects.toThrow(cause);
  });
});
