import { hash } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { skillquay } from "../support/cli.ts";
import { folderOf, tempFolder, writeFiles } from "../support/files.ts";
import { commit, repositoryOf, urlOf } from "../support/git.ts";
import { connectHttp, connectStdio, nextCallIn, serveInProcess } from "../support/mcp.ts";
import { projectOf } from "../support/project.ts";
import { asSource, catalogOf, open, SOURCE_KINDS } from "../support/sources.ts";
import { plugin, skill } from "./support.ts";

const kit = { ...plugin(""), ...skill("skills/a", "Run `../../scripts/go.sh`."), "scripts/go.sh": "echo old" };
const edit = { "scripts/go.sh": "echo new" };
const listedDigest = async (from) => JSON.parse((await skillquay(["list", from, "--format", "json"])).stdout)[0].digest;

test.each(SOURCE_KINDS)("the digest that a command prints never gives other shared files, from a %s", async (kind) => {
  const source = repositoryOf(kit);
  const before = await asSource(kind, source);
  const [pin, stored] = [await listedDigest(before), (await open(before)).get("a").digest];
  expect((await open(before)).resolve(`a@${pin}`).id).toBe("a");
  commit(source, edit);
  process.env.SKILLQUAY_CACHE_DIR = tempFolder();
  const after = await open(await asSource(kind, source));
  expect(() => after.resolve(`a@${pin}`)).toThrow("a has changed");
  expect(after.resolve(`a@${stored}`).id).toBe("a");
});

test("a pin can be computed as the manual says, and stays when its plugin moves", async () => {
  const { digest, shared } = (await catalogOf(kit)).get("a");
  const input = `${digest}\0${shared[0].digest} ../../scripts/go.sh\0`;
  const pin = `sha256:${hash("sha256", input)}`;
  const moved = Object.fromEntries(Object.entries(kit).map(([path, text]) => [`plugins/kit/${path}`, text]));
  expect([await listedDigest(folderOf(kit)), await listedDigest(folderOf(moved))]).toEqual([pin, pin]);
});

const long = (word) => `${word} step of the runbook\n`.repeat(6000);

test.each([
  ["a shared file", "../../scripts/runbook.md", "scripts/runbook.md"],
  ["a file of a required skill", "../b/notes.md", "skills/b/notes.md"],
  ["a shared file of a required skill", "../../scripts/other.md", "scripts/other.md"],
])("the pages of %s come from one version of it", async (_, path, inSource) => {
  const source = folderOf({
    ...plugin(""),
    ...skill("skills/a", "Read ../../scripts/runbook.md", { requires: "b" }),
    ...skill("skills/b", "Read ../../scripts/other.md"),
    [inSource]: long("OLD"),
  });
  const { live, url } = await serveInProcess(source);
  const { call } = await connectHttp(url);
  const next = nextCallIn((await call("read_skill_file", { id: "a", path })).text);
  expect((await call("read_skill_file", next)).text).toMatch(/^OLD step.*\[Page 2 of/s);
  writeFiles(source, { [inSource]: long("NEWER") });
  await live.refresh();
  expect(await call("read_skill_file", next)).toMatchObject({
    isError: true,
    text: expect.stringContaining("has changed"),
  });
});

test.each(["pin", "stored digest"])("a skill that is installed at its %s keeps its shared files", async (kind) => {
  const source = repositoryOf(kit);
  const [from, project] = [urlOf(source), projectOf()];
  const digest = kind === "pin" ? await listedDigest(from) : (await open(from)).get("a").digest;
  await project.install(`a@${digest.slice(0, 19)}`, { from });
  expect(await project.update()).toContain("is up to date");
  const lock = project.lock().skills;
  commit(source, edit);
  expect(await project.update()).toContain("Kept a as it is");
  await project.installAll({ from });
  expect(project.lock().skills).toEqual(lock);
});

test("the lock names a commit that has the locked shared files", async () => {
  const source = repositoryOf(kit);
  const project = projectOf();
  await project.install("a", { from: urlOf(source) });
  const head = commit(source, edit);
  await project.update();
  expect(project.lock().skills.a.commit).toBe(head);
  commit(source, { "README.md": "Hello." });
  await project.update();
  expect(project.lock().skills.a.commit).toBe(head);
});

test("a release is withdrawn by its pin, and recalled even after its shared file was mended", async () => {
  const source = repositoryOf(kit);
  const [from, project] = [urlOf(source), projectOf()];
  const pin = await listedDigest(from);
  await project.install(`a@${pin}`, { from });
  commit(source, { "skillquay.yaml": `withdrawn: { "a@${pin.slice(0, 19)}": It drops tables. }` });
  expect((await open(source)).skills).toEqual([]);
  expect((await skillquay(["lint", "--strict", source])).stdout).not.toContain("unmatched-withdrawal");
  commit(source, edit);
  expect(await project.update()).toMatch(/^Removed a .*It drops tables/);
});

test("who loaded a release is found by its pin and by its stored digest", async () => {
  const [source, log] = [folderOf(kit), join(tempFolder(), "usage.jsonl")];
  const { call, close } = await connectStdio([source, "--usage-log", log]);
  await call("load_skill", { id: "a" });
  await close();
  for (const digest of [await listedDigest(source), (await open(source)).get("a").digest]) {
    expect((await skillquay(["insights", log, "--who", `a@${digest}`])).stdout).toContain("1 load");
  }
});
