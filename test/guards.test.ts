// Promise 10: a skill that restricts the agent is never handed over where that restriction is lost.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { skillquay } from "./support/cli.ts";
import { snapshotOf } from "./support/connect.ts";
import { folderOf, skillMd, writeFiles } from "./support/files.ts";
import { repositoryOf } from "./support/git.ts";
import { connectHttp, connectStdio, readPages, serveInProcess } from "./support/mcp.ts";
import { asSource, publish, SOURCE_KINDS } from "./support/sources.ts";

const HOOK = "hooks: { PreToolUse: [{ matcher: Bash, hooks: [{ type: command, command: exit 2 }] }] }";
/** In the instructions of each restricted release, and nowhere else. */
const MARK = "RESTRICTED";
const restricted = (name, extra, { version, body = "" } = {}) => ({
  [`ops/skills/${name}/SKILL.md`]: skillMd(name, { extra, version, body: `${MARK} ${name}\n${body}` }),
});
const GUARDED = ["query-db", "read-only", "audit@1.0.0"];
const MANUAL = ["to-tickets", "wipe"];

const checkout = repositoryOf(
  {
    "skillquay.yaml": "url: https://example.com/skills\nfeatured: [query-db, wipe]\nhistory: all",
    "ops/.claude-plugin/plugin.json": '{ "name": "ops" }',
    ...restricted("query-db", HOOK),
    "ops/skills/query-db/tables.md": "Orders",
    ...restricted("read-only", "disallowed-tools: Write"),
    ...restricted("audit", HOOK, { version: "1.0.0" }),
    ...restricted("to-tickets", "disable-model-invocation: true", { body: "Write a ticket.\n".repeat(1500) }),
    ...restricted("wipe"),
    "ops/skills/wipe/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
    "ops/skills/report/SKILL.md": skillMd("report", {
      extra: 'metadata: { requires: "wipe" }',
      body: "Read [this](../query-db/SKILL.md), and run `run.sh`.",
    }),
    "ops/skills/report/run.sh": { text: "echo report\n", executable: true },
    "ops/skills/report/alias.md": { symlink: "../read-only/SKILL.md" },
  },
  { "ops/skills/audit/SKILL.md": skillMd("audit", { version: "2.0.0" }) },
);

/** As 0.2.0 built it: with no word of guards, or of Codex's spelling. */
async function olderManifest() {
  const site = await publish(checkout);
  const text = readFileSync(join(site, "manifest.json"), "utf8");
  const older = JSON.parse(text, (key, value) => (key === "guards" ? undefined : value));
  delete older.skills.find(({ id }) => id === "wipe").manualOnly;
  return join(writeFiles(site, { "manifest.json": JSON.stringify(older) }), "manifest.json");
}

describe.each([...SOURCE_KINDS, "0.2.0 manifest"])("from a %s source", async (kind) => {
  const source = await (SOURCE_KINDS.includes(kind) ? asSource(kind, checkout) : olderManifest());
  const { client, call } = await connectHttp((await serveInProcess(source)).url);
  const slash = async (name, task) => (await client.getPrompt({ name, arguments: { task } })).messages[0].content.text;

  test("no tool hands over the instructions, and the reply says how to install the skill", async () => {
    for (const id of [...GUARDED, ...MANUAL]) {
      const why = MANUAL.includes(id) ? "is manual-only" : "needs installing";
      for (const reply of [await call("load_skill", { id }), await call("read_skill_file", { id, path: "skill.md" })]) {
        expect(reply, id).toMatchObject({ isError: true, text: expect.stringContaining(why) });
        expect(reply.text).toMatch(/skillquay install \S+ --from https:\/\/example.com\/skills\/manifest.json$/);
      }
    }
    expect((await call("load_skill", { id: "to-tickets#00000000", page: 2 })).isError).toBe(true);
    expect((await call("load_skill", { id: "audit" })).isError).toBe(false);
    expect((await call("read_skill_file", { id: "query-db", path: "tables.md" })).text).toBe("Orders");
  });

  test("nor do they come with another skill's files", async () => {
    for (const path of ["../query-db/SKILL.md", "../wipe/SKILL.md", "alias.md"]) {
      const { isError, text } = await call("read_skill_file", { id: "report", path });
      expect({ isError, text }, path).toEqual({ isError: true, text: expect.stringMatching(/installing|manual-only/) });
    }
    const [link] = /http:\S+/.exec((await call("load_skill", { id: "report" })).text);
    const zipped = Object.values(unzipSync(new Uint8Array(await (await fetch(link)).arrayBuffer())));
    expect(String(Buffer.concat(zipped))).toContain("echo report");
    expect(String(Buffer.concat(zipped))).not.toContain(MARK);
  });

  test("the Skills extension neither lists nor reads them", async () => {
    const extension = new SkillsClient(client);
    const { skills } = await extension.list();
    expect(skills.map(({ frontmatter }) => frontmatter.name)).toEqual(["audit", "report"]);
    for (const { uri } of skills.flatMap(({ resources }) => resources))
      expect((await client.readResource({ uri })).contents[0].text).not.toContain(MARK);
    await expect(extension.get("skill://query-db/SKILL.md")).rejects.toThrow("needs installing");
    await expect(client.readResource({ uri: "skill://report/alias.md" })).rejects.toThrow("needs installing");
    await expect(client.readResource({ uri: "skill://wipe/SKILL.md" })).rejects.toThrow("is manual-only");
  });

  test("a prompt that starts a manual-only skill lets it be loaded, as often as the user asks", async () => {
    for (const prompt of ["/to-tickets the plan", "/ops:to-tickets", "now the wipe skill"]) {
      const { text } = await call("search_skills", { prompt, session: "one" });
      const [, id] = /with the id "(.*?)"/.exec(text);
      expect((await call("load_skill", { id })).text).toContain(MARK);
    }
  });

  test("a slash command gives a manual-only skill, to its last page, and never a guarded one", async () => {
    for (const id of GUARDED) await expect(slash("skill", id)).rejects.toThrow("needs installing");
    await expect(slash("query-db", "")).rejects.toThrow("needs installing");
    expect(await slash("wipe", "")).toContain(`${MARK} wipe`);
    const next = JSON.parse(/Next: load_skill (.*)\]$/.exec(await slash("skill", "to-tickets"))[1]);
    const { replies } = await readPages(call, "load_skill", next);
    expect(replies.filter(({ isError }) => isError)).toEqual([]);
    expect((await call("load_skill", { id: next.id.replace(/^[^#]*/, "wipe") })).isError).toBe(true);
  });
});

test("on stdio, the copy on disk leaves them out, and the install command names the server's own source", async () => {
  const { call } = await connectStdio([checkout]);
  const [, folder] = /not to be edited, in (.*)/.exec((await call("load_skill", { id: "report" })).text);
  const copy = JSON.stringify(snapshotOf(dirname(folder)));
  expect(copy).toContain("echo report");
  expect(copy).not.toContain(MARK);
  expect((await call("load_skill", { id: "query-db" })).text).toContain(`install query-db --from ${checkout}`);
});

test("the load command refuses an agent's shell, and tells a program of the guards", async () => {
  const load = (...args) => skillquay(["load", "query-db", ...args, "--from", checkout]);
  const [text, file, json] = await Promise.all([load(), load("SKILL.md"), load("--json")]);
  for (const result of [text, file])
    expect(result).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("needs installing") });
  expect(JSON.parse(json.stdout).guards).toEqual(["PreToolUse hook"]);
});

test("what is merely lost is explained, above the author's own words", async () => {
  const body = "Fix $ARGUMENTS with $CLAUDE_SKILL_DIR/fix.sh, given !`git status`. It costs $1.50.";
  const extra = "allowed-tools: Bash\ncontext: fork";
  const { url } = await serveInProcess(folderOf({ "fix/SKILL.md": skillMd("fix", { extra, body }) }));
  const { text } = await (await connectHttp(url)).call("load_skill", { id: "fix" });
  expect(text.split("\n\n")[0].split("\n")).toEqual([
    "Skill fix",
    "$CLAUDE_SKILL_DIR stands for the skill's folder, where the paths of read_skill_file start.",
    "Its arguments are the words that the user gave after its name, or else their request: $ARGUMENTS is all of them.",
    "Not run: the commands marked with !. Run each yourself if you need its output.",
    "Not applied: allowed-tools (the usual permissions hold), context: fork (use a subagent if you can).",
  ]);
  expect(text).toContain(body);
});
