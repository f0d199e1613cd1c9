import { randomBytes } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, test } from "vitest";
import { PART_BYTES } from "../mcp/replies/file.ts";
import { jsonBytes, REPLY_BYTES } from "../mcp/replies/pages.ts";
import { contentUrl } from "../schema/content-url.ts";
import { folderOf, skillMd, tempFolder } from "./support/files.ts";
import { commit, repositoryOf, urlOf } from "./support/git.ts";
import {
  CLIENT_KINDS,
  connectHttp,
  connectStdio,
  hitsIn,
  nextCallIn,
  readPages,
  serveInProcess,
} from "./support/mcp.ts";
import { FONT, LONG_BODY, PNG, SKILLS } from "./support/mcp-skills.ts";
import { asSource, publish, SOURCE_KINDS } from "./support/sources.ts";

const checkout = repositoryOf(SKILLS);

async function overHttp(location, options) {
  const server = await serveInProcess(location, options);
  return { ...server, ...(await connectHttp(server.url)) };
}

describe.each(["stdio", "HTTP"])("over %s", (transport) => {
  test.each(CLIENT_KINDS)("%s searches, loads and reads", async (kind) => {
    const { client, call } = await (transport === "stdio"
      ? connectStdio([checkout], { kind })
      : connectHttp((await serveInProcess(checkout)).url, { kind }));
    expect(client.getInstructions()).toContain("search_skills");
    expect(hitsIn((await call("search_skills", { queries: "fill a form", limit: "1", tag: null })).text)).toEqual([
      "pdf-forms",
    ]);
    const loaded = await call("load_skill", { id: "pdf-forms" });
    expect(loaded.text).toContain("Run scripts/fill.py.");
    expect(loaded.structuredContent).toBeUndefined();
    expect((await readPages(call, "read_skill_file", { id: "audit", path: "ledger.md" })).pages.join("")).toBe(
      LONG_BODY,
    );
    const font = await call("read_skill_file", { id: "pdf-forms", path: "assets/body.ttf" });
    expect(font.content[1].resource).toMatchObject({ mimeType: "font/ttf", blob: FONT.toString("base64") });
    expect(await call("load_skill", { id: "pdf-form" })).toMatchObject({
      isError: true,
      text: expect.stringContaining("Did you mean pdf-forms"),
    });
  });
});

test("every kind of source gives the same replies", async () => {
  const answers = [];
  for (const kind of SOURCE_KINDS) {
    const { call } = await overHttp(await asSource(kind, checkout));
    const loads = ["audit", "pdf-merge"].map((id) => readPages(call, "load_skill", { id }));
    answers.push(await Promise.all([...loads, call("read_skill_file", { id: "pdf-forms", path: "assets/logo.png" })]));
  }
  expect(answers).toEqual(SOURCE_KINDS.map(() => answers[0]));
});

describe("a default server", async () => {
  const { call } = await overHttp(checkout);
  const read = (path, page) => call("read_skill_file", { id: "pdf-forms", path, page });

  test("offers three read-only tools, always loaded, in 300 tokens besides the list", async () => {
    const { url } = await serveInProcess(checkout, { mcp: { listTokens: 0 } });
    const { tools } = await (await connectHttp(url)).client.listTools();
    expect(tools.map(({ name }) => name)).toEqual(["search_skills", "load_skill", "read_skill_file"]);
    for (const tool of tools) {
      expect(tool).toMatchObject({ annotations: { readOnlyHint: true }, _meta: { "anthropic/alwaysLoad": true } });
    }
    const seen = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
    expect(countTokens(JSON.stringify(seen))).toBeLessThanOrEqual(300);
    await expect(call("install_skill")).rejects.toThrow("The tools are search_skills, load_skill, read_skill_file.");
  });

  test("loads instructions with what the agent needs, and no more", async () => {
    const { text } = await call("load_skill", { id: "pdf-forms" });
    expect(
      text.replace(/^http:\S+\/mcp\/archive\?token=\S+\nsha256:\w{64}$/m, "LINK AND DIGEST"),
    ).toMatchInlineSnapshot(`
      "Skill pdf-forms@1.10
      Its files are not on your disk. To run or use one, download this zip within 5 minutes, check its digest, and unpack it into an empty folder. The skill is in pdf-forms/ there.
      LINK AND DIGEST
      Not applied: allowed-tools (the usual permissions hold).

      ---
      compatibility: Needs Python 3
      allowed-tools: Bash(python:*)
      ---
      # Forms

      Run scripts/fill.py.

      Files:
      assets/body.ttf
      assets/logo.png
      references/Q&A café #1.md
      references/empty.md
      references/fields.md
      references/wide.txt
      scripts/fill.py
      Read a file or list a folder with read_skill_file {"id":"pdf-forms","path":"…"}

      Related skills: pdf-merge"
    `);
  });

  test("pages long instructions, each page small enough for any host", async () => {
    const { replies, pages } = await readPages(call, "load_skill", { id: "audit" });
    expect(replies.length).toBeGreaterThan(3);
    expect(Math.max(...replies.map(({ text }) => jsonBytes(text)))).toBeLessThanOrEqual(REPLY_BYTES);
    expect(pages[0]).toMatch(/^Skill audit\n\nFiles:\nledger\.md \(.*\nRead a file .*\n\n1\. /);
    expect(pages.join("")).toContain(`"path":"…"}\n\n${LONG_BODY}`);
  });

  test.each([
    "./scripts/fill.py",
    "/scripts//fill.py",
    "scripts\\fill.py",
    "Scripts/Fill.py",
    "references/../scripts/fill.py",
    "scripts/fill.py#L3",
    "pdf-forms/scripts/fill.py",
    "../pdf-forms/scripts/fill.py",
    "C:\\Users\\me\\.claude\\skills\\pdf-forms\\scripts\\fill.py",
    "skill://pdf-forms/scripts/fill.py",
    "{baseDir}/scripts/fill.py",
    "$CLAUDE_SKILL_DIR/scripts/fill.py",
  ])("understands the path %s", async (path) => {
    expect((await read(path)).text).toBe("print('filled')\n");
  });

  test.each(["Q&A café #1.md", "Q&A cafe\u0301 #1.md", "Q%26A%20caf%C3%A9%20%231.md"])("finds %s", async (name) => {
    expect((await read(`references/${name}`)).text).toBe("Asked and answered.\r\n");
  });

  test.each([
    "../../secret.txt",
    "..\\..\\secret.txt",
    "%2e%2e/%2e%2e/secret.txt",
    "pdf-forms/../../../secret.txt",
    join(checkout, "secret.txt"),
    "__proto__",
  ])("does not leave the skill for %s", async (path) => {
    expect(await read(path)).toMatchObject({ isError: true, text: expect.stringContaining("List its files with") });
  });

  test.each([
    ["fill.py", undefined, "Did you mean scripts/fill.py?"],
    ["references/feilds.md", undefined, "Did you mean references/fields.md"],
    ["../pdf-merge/notes.md", undefined, 'call read_skill_file {"id":"pdf-merge","path":"notes.md"}'],
    ["../pdf-merge/SKILL.md", undefined, 'call load_skill {"id":"pdf-merge"}'],
    ["scripts/fill.py", 2, "There is no page 2: scripts/fill.py has 1 page."],
  ])("names the nearest right thing for %s", async (path, page, hint) => {
    expect(await read(path, page)).toMatchObject({ isError: true, text: expect.stringContaining(hint) });
  });

  test("lists folders, decodes UTF-16, says when a file is empty, and shows an image", async () => {
    expect((await read(".")).text).toBe("SKILL.md\nassets/ (2 files)\nreferences/ (4 files)\nscripts/ (1 file)");
    expect((await read("assets/")).text).toBe("assets/body.ttf\nassets/logo.png");
    expect((await read("references/wide.txt")).text).toBe("Wide.\n");
    expect((await read("references/empty.md")).text).toBe("[The file is empty.]");
    const image = { type: "image", mimeType: "image/png", data: PNG.toString("base64") };
    expect((await read("assets/logo.png")).content).toEqual([image]);
  });
});

describe("a host that is known to pass more", async () => {
  const source = folderOf({ "long/SKILL.md": skillMd("long", { body: LONG_BODY.repeat(2) }), "long/a.md": "a" });
  const { url, call: callAsOther } = await overHttp(source);
  const usual = await readPages(callAsOther, "load_skill", { id: "long" });
  const codex = (model, version = "0.177.4") => ({ "x-codex-turn-metadata": { model, codex_version: version } });

  test.each([
    [48_000, { name: "claude-code" }],
    [48_000, { name: "claude-code", kind: "SDK 1.x", stdio: true }],
    [48_000, { kind: "SDK 1.x", _meta: { "claudecode/toolUseId": "toolu_1" } }],
    [39_000, { name: "gemini-cli-mcp-client" }],
    [39_000, { name: "codex-mcp-client", _meta: codex("gpt-5.5") }],
    [39_000, { kind: "SDK 1.x", _meta: codex("gpt-6-sol", "1.2.0") }],
    [REPLY_BYTES, { name: "codex-mcp-client", _meta: codex("my-local-model") }],
    [REPLY_BYTES, { name: "codex-mcp-client", _meta: codex("gpt-6-sol", "0.99.0") }],
  ])("gets the same text in pages of %d bytes: %j", async (bytes, { stdio, _meta, ...options }) => {
    const { client } = await (stdio ? connectStdio([source], options) : connectHttp(url, options));
    const call = async (name, input) => (await client.callTool({ name, arguments: input, _meta })).content[0];
    const { replies, pages } = await readPages(call, "load_skill", { id: "long" });
    const largest = Math.max(...replies.map(({ text }) => jsonBytes(text)));
    expect(largest).toBeLessThanOrEqual(bytes);
    expect(largest).toBeGreaterThan(bytes - 2000);
    expect(pages.join("")).toBe(usual.pages.join(""));
  });
});

test("a long file list is cut aloud, and its folder's listing holds every file", async () => {
  const names = Array.from({ length: 400 }, (_, index) => `a-reference-with-a-long-name-${1000 + index}.md`);
  const files = Object.fromEntries([...names, "zoo/last.md"].map((name) => [`big/${name}`, name]));
  const { call } = await overHttp(folderOf({ ...files, "big/SKILL.md": skillMd("big") }));
  const { text } = await call("load_skill", { id: "big" });
  expect(text).toMatch(/Files:\nzoo\/ \(1 file\)\n.*\nand 3\d\d more entries: the path "\." lists them all\n/s);
  const { pages } = await readPages(call, "read_skill_file", { id: "big", path: "." });
  expect(pages).toHaveLength(2);
  expect(pages.join("").split("\n")).toEqual(["SKILL.md", ...names, "zoo/ (1 file)"]);
});

test("the file list names a file that the source could not supply", async () => {
  const files = { "big/SKILL.md": skillMd("big"), "big/a.md": "a", "big/data.csv": { symlink: "../../elsewhere.csv" } };
  const { call } = await overHttp(folderOf(files));
  expect((await call("load_skill", { id: "big" })).text).toMatch(/\nFiles:\na\.md\nbig lacks .*data\.csv: /);
});

test("a binary file too large for one message comes in parts, when they are asked for", async () => {
  const model = randomBytes(3 * PART_BYTES + 5);
  const { call } = await connectStdio([folderOf({ "big/SKILL.md": skillMd("big"), "big/model.bin": model })]);
  const refusal = await call("read_skill_file", { id: "big", path: "model.bin" });
  expect(refusal).toMatchObject({ isError: true, text: expect.stringMatching(/in 4 parts.*on disk/s) });
  const { replies } = await readPages(call, "read_skill_file", JSON.parse(/\{.*\}/.exec(refusal.text)[0]));
  const parts = replies.map(({ content }) => Buffer.from(content[1].resource.blob, "base64"));
  expect(Buffer.concat(parts).equals(model)).toBe(true);
});

test("without its search index, a server still connects and loads, and a search says why not", async () => {
  const site = await publish(checkout);
  const manifest = JSON.parse(readFileSync(join(site, "manifest.json"), "utf8"));
  rmSync(join(site, contentUrl(manifest, manifest.search)));
  const { call } = await connectStdio([join(site, "manifest.json")], { env: { SKILLQUAY_CACHE_DIR: tempFolder() } });
  expect((await call("load_skill", { id: "pdf-forms" })).text).toContain("# Forms");
  const search = await call("search_skills", { query: "pdf" });
  expect(search).toMatchObject({ isError: true, text: expect.stringContaining("search index") });
});

describe("scripts", () => {
  test("are on disk over stdio, even from a manifest", async () => {
    const { call } = await connectStdio([await asSource("manifest", checkout)]);
    const [, folder] = /on disk.* in (.*)/.exec((await call("load_skill", { id: "pdf-forms" })).text);
    expect(readFileSync(join(folder, "scripts/fill.py"), "utf8")).toBe("print('filled')\n");
    expect((await call("load_skill", { id: "pdf-merge" })).text).not.toContain("disk");
  });

  test("do not hold back the instructions when no copy can be made", async () => {
    const cache = folderOf({ skills: "a file where the copies would go" });
    const { call, stderr } = await connectStdio([checkout], { env: { SKILLQUAY_CACHE_DIR: cache } });
    expect((await call("load_skill", { id: "pdf-forms" })).text).toMatch(/not on your disk.*Run scripts\/fill.py/s);
    await expect.poll(stderr).toContain("No local copy of pdf-forms");
  });

  test("can be installed by an agent on another machine", async () => {
    const { call } = await overHttp(folderOf({ ...SKILLS, "skillquay.yaml": "url: https://skills.example.com/team/" }));
    const command = "skillquay install pdf-forms --from https://skills.example.com/team/manifest.json";
    expect((await call("load_skill", { id: "pdf-forms" })).text).toContain(command);
  });
});

describe("versions", () => {
  const audit = (version, body) => ({ "audit/SKILL.md": skillMd("audit", { version, body }), "audit/a.md": version });

  test.each([
    ["gives the same content while its release is published", "history: all", false],
    ["says to start again when the content is gone", "title: Skills", true],
  ])("after a refresh, the spelled-out call %s", async (_, config, isError) => {
    const repository = repositoryOf({ ...audit("1.0.0", LONG_BODY), "skillquay.yaml": config });
    const { call, live } = await overHttp(urlOf(repository));
    const next = nextCallIn((await call("load_skill", { id: "audit" })).text);
    const before = await call("load_skill", next);
    commit(repository, audit("2.0.0", `New.\n${LONG_BODY}`));
    await live.refresh();
    const text = isError ? expect.stringContaining("again from the start") : before.text;
    expect(await call("load_skill", next)).toMatchObject({ isError, text });
  });

  test("a past version says so, and leads to its own files", async () => {
    const repository = repositoryOf(audit("1.2.0"), audit("2.0.0"));
    const { call } = await overHttp(repository, { history: "all" });
    const { text } = await call("load_skill", { id: "audit@^1" });
    expect(text).toMatch(/^Skill audit@1\.2\.0\nThis is a past version/);
    const { id } = JSON.parse(/read_skill_file (\{.*\})/.exec(text)[1]);
    expect((await call("read_skill_file", { id, path: "a.md" })).text).toBe("1.2.0");
  });

  test("a former id and a deprecation lead onward", async () => {
    const config = "renames: {old-audit: audit}\ndeprecated: {audit: {reason: Too slow, successor: review}}";
    const { call } = await overHttp(
      folderOf({ ...audit("1.0.0"), "review/SKILL.md": skillMd("review"), "skillquay.yaml": config }),
    );
    expect((await call("load_skill", { id: "old-audit" })).text).toMatch(
      /^Skill audit@1\.0\.0\nIt has been renamed.*\nDeprecated: Too slow\. Load review instead\.\n/,
    );
  });
});
