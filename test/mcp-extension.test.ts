import { rmSync } from "node:fs";
import { join } from "node:path";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { digestOf, hexOf } from "../catalog/base/digest.ts";
import { lintTree } from "../catalog/lint/lint-source.ts";
import { listCommit } from "../catalog/tree/commit.ts";
import { bytesOf, folderOf, skillMd, writeFiles } from "./support/files.ts";
import { commit, repositoryOf, urlOf } from "./support/git.ts";
import { hostFolder } from "./support/http.ts";
import { CLIENT_KINDS, connectHttp, connectStdio, serveInProcess } from "./support/mcp.ts";
import { SKILLS } from "./support/mcp-skills.ts";
import { asSource, publish, SOURCE_KINDS } from "./support/sources.ts";

const checkout = repositoryOf(SKILLS);
const INVALID_PARAMS = { code: -32602 };

async function overHttp(location, { kind, ...options } = {}) {
  const server = await serveInProcess(location, options);
  const { client } = await connectHttp(server.url, { kind });
  const request = (method, params = {}) => client.request({ method, params }, z.looseObject({}));
  return { ...server, client, request, skills: new SkillsClient(client) };
}

const manySkills = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`s${1000 + n}/SKILL.md`, skillMd(`s${1000 + n}`)]));

const namesIn = ({ skills }) => skills.map(({ frontmatter }) => frontmatter.name);

/** The SDK's client checks each file's size and digest, and parses the frontmatter again. */
async function expectEveryFileToVerify(skills) {
  const listing = await skills.list();
  expect(namesIn(listing)).toEqual(["audit", "pdf-forms"]);
  for (const entry of listing.skills) {
    expect((await skills.get(entry.uri)).skill).toEqual(entry);
    for (const { uri } of entry.resources) {
      const written = SKILLS[`skills/${decodeURIComponent(uri.slice("skill://".length))}`];
      expect(Buffer.from((await skills.read(entry, uri)).bytes)).toEqual(bytesOf(written));
    }
  }
}

test.each(SOURCE_KINDS)("every file of a %s source verifies", async (kind) => {
  await expectEveryFileToVerify((await overHttp(await asSource(kind, checkout))).skills);
});

test.each(CLIENT_KINDS.slice(1))("every file verifies for %s on stdio", async (kind) => {
  await expectEveryFileToVerify(new SkillsClient((await connectStdio([checkout], { kind })).client));
});

test("an SDK 1.x client can call the methods, and gets the frontmatter as written", async () => {
  const { request } = await overHttp(checkout, { kind: "SDK 1.x" });
  expect((await request("skills/get", { uri: "skill://pdf-forms/SKILL.md" })).skill.frontmatter).toEqual({
    name: "pdf-forms",
    description: "Fills PDF forms. Use when a PDF form must be filled.",
    metadata: { version: "1.10" },
    compatibility: "Needs Python 3",
    "allowed-tools": "Bash(python:*)",
  });
});

test("directories list their direct children, and resources/list stays empty", async () => {
  const { client, skills } = await overHttp(checkout);
  expect((await skills.readDirectory("skill://pdf-forms")).resources.slice(0, 2)).toMatchObject([
    { uri: "skill://pdf-forms/SKILL.md", name: "SKILL.md", mimeType: "text/markdown" },
    { uri: "skill://pdf-forms/assets", name: "assets", mimeType: "inode/directory" },
  ]);
  expect((await skills.readDirectory("skill://pdf-forms/scripts")).resources).toHaveLength(1);
  expect((await client.listResources()).resources).toEqual([]);
});

test("what is not served is invalid params", async () => {
  const { request } = await overHttp(checkout);
  const uris = [
    "skill://nope/SKILL.md",
    "skill://audit/../../secret.txt",
    "skill://audit/%2e%2e%2fpdf-merge/notes.md",
    "skill://audit/",
    "skill://%",
    "file:///secret.txt",
  ];
  for (const method of ["skills/get", "resources/read", "resources/directory/read"]) {
    for (const uri of uris) await expect(request(method, { uri })).rejects.toMatchObject(INVALID_PARAMS);
  }
  await expect(request("resources/directory/read", { uri: "skill://audit/SKILL.md" })).rejects.toMatchObject(
    INVALID_PARAMS,
  );
  await expect(request("skills/list", { cursor: "100" })).rejects.toMatchObject(INVALID_PARAMS);
});

test("a qualified id does not fall among the files of another skill", async () => {
  const { skills } = await overHttp(
    folderOf({
      "a/billing/SKILL.md": skillMd("billing"),
      "a/billing/deploy/notes.md": "of billing",
      "billing/deploy/SKILL.md": skillMd("deploy", { body: "One." }),
      "billing/deploy/notes.md": "of billing/deploy",
      "ops/deploy/SKILL.md": skillMd("deploy", { body: "Another." }),
    }),
  );
  const [billing, qualified, plain] = (await skills.list()).skills;
  expect([qualified.uri, plain.uri]).toEqual(["skill://billing.deploy/deploy/SKILL.md", "skill://ops/deploy/SKILL.md"]);
  expect((await skills.read(billing, "deploy/notes.md")).text).toBe("of billing");
  expect((await skills.read(qualified, "notes.md")).text).toBe("of billing/deploy");
});

test("a cursor survives a refresh", async () => {
  const folder = folderOf(manySkills(105));
  const { live, request } = await overHttp(folder);
  const first = await request("skills/list");
  expect(first.skills).toHaveLength(100);
  writeFiles(folder, { s1000: null, s1099: null, "a/SKILL.md": skillMd("a") });
  await live.refresh();
  const second = await request("skills/list", { cursor: first.nextCursor });
  expect(namesIn(second)).toEqual(["s1100", "s1101", "s1102", "s1103", "s1104"]);
  expect(second.nextCursor).toBeUndefined();
});

test("from a manifest, a page fetches its own files only, and a lost one hides no other", async () => {
  const site = await publish(folderOf(manySkills(105)));
  rmSync(join(site, "files", `${hexOf(digestOf(skillMd("s1101")))}.bin`));
  const host = await hostFolder(site);
  const { request } = await overHttp(`${host.url}manifest.json`);
  expect(namesIn(await request("skills/list", { cursor: "after:s1099" }))).toEqual([
    "s1100",
    "s1102",
    "s1103",
    "s1104",
  ]);
  expect(new Set(host.requests).size).toBeLessThan(10);
});

test("clean means served: a skill that the extension cannot carry has a finding, and breaks no listing", async () => {
  const awkward = {
    "number/SKILL.md": skillMd("number", { extra: "metadata:\n  version: 1" }),
    "anchor/SKILL.md": skillMd("anchor", { extra: "a: &x 1\nb: *x" }),
    "quoted/SKILL.md": skillMd("quoted", { description: '"Does a chore.\n  Use when asked."' }),
    "lower/skill.md": skillMd("lower"),
    "wide/SKILL.md": Buffer.from(`\ufeff${skillMd("wide")}`, "utf16le"),
    "sidecar/skill.yaml": "name: sidecar\ndescription: Does a chore. Use when asked.",
    "sidecar/README.md": "Do it.",
    "crowded/SKILL.md": skillMd("crowded"),
    ...Object.fromEntries(Array.from({ length: 512 }, (_, n) => [`crowded/${n}.md`, "x"])),
  };
  const repository = repositoryOf({ ...awkward, "crlf/SKILL.md": `\ufeff${skillMd("crlf").replaceAll("\n", "\r\n")}` });
  const { skills, live } = await overHttp(repository);
  expect(namesIn(await skills.list())).toEqual(["crlf"]);
  await expect(skills.get("skill://anchor/SKILL.md")).rejects.toThrow("Call load_skill");

  const { findings } = await lintTree(await listCommit(repository, "HEAD", ""));
  const explained = findings
    .filter(({ rule }) => /^(portability|spec)\//.test(rule))
    .map(({ file }) => file.split("/")[0]);
  expect([...new Set(explained)].sort()).toEqual(live.current.skills.map(({ id }) => id).filter((id) => id !== "crlf"));
});

test("replies may be cached for a minute, and never shared", async () => {
  const { request } = await overHttp(checkout);
  const uri = "skill://audit/SKILL.md";
  const results = await Promise.all([
    request("tools/list"),
    request("skills/list"),
    request("skills/get", { uri }),
    request("resources/read", { uri }),
    request("resources/directory/read", { uri: "skill://audit" }),
  ]);
  for (const result of results) expect(result).toMatchObject({ cacheScope: "private", ttlMs: 60_000 });
});

test("a file that would make a stdio client hang up is refused", async () => {
  const { client } = await connectStdio([
    folderOf({ "big/SKILL.md": skillMd("big"), "big/a.bin": Buffer.alloc(8_000_000) }),
  ]);
  await expect(client.readResource({ uri: "skill://big/a.bin" })).rejects.toThrow("Call read_skill_file");
  expect((await client.readResource({ uri: "skill://big/SKILL.md" })).contents).toHaveLength(1);
});

describe.each(["stdio", "HTTP"])("a change over %s", (transport) => {
  test.each(CLIENT_KINDS)("is announced to %s", async (kind) => {
    const repository = repositoryOf({ "a/SKILL.md": skillMd("a"), "a/notes.md": "Old.", "a/other.md": "Old." });
    const source = urlOf(repository);
    const { client } = await (transport === "stdio"
      ? connectStdio([source, "--refresh", "1s"], { kind })
      : overHttp(source, { kind, refreshMs: 200 }));
    const heard = [];
    client.fallbackNotificationHandler = async ({ method, params }) => heard.push(params?.uri ?? method);

    const uri = "skill://a/notes.md";
    const { subscribe } = client.getServerCapabilities().resources;
    if (kind.endsWith("modern")) await client.listen({ resourcesListChanged: true, resourceSubscriptions: [uri] });
    else if (subscribe) await client.subscribeResource({ uri });
    commit(repository, { "a/notes.md": "New.", "a/other.md": "New." });

    const expected = ["notifications/resources/list_changed", ...(subscribe ? [uri] : [])];
    await expect.poll(() => [...new Set(heard)], { timeout: 30_000 }).toEqual(expected);
    expect(subscribe).toBe(transport === "stdio" || kind.endsWith("modern"));
  });
});
