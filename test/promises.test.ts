import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { unzipSync } from "fflate";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, test } from "vitest";
import { contentUrl } from "../schema/content-url.ts";
import { skillquay } from "./support/cli.ts";
import { bytesOf, folderOf, skillMd, tempFolder, writeFiles } from "./support/files.ts";
import { repositoryOf } from "./support/git.ts";
import { hostFolder } from "./support/http.ts";
import { connectHttp, hitsIn, serveInProcess } from "./support/mcp.ts";
import { plantedToken } from "./support/secrets.ts";
import { asSource, open, publish, SOURCE_KINDS } from "./support/sources.ts";

const EVIDENCE = join(tempFolder(), "ran");
const LOUD = "<script>alert(1)</script> \x1b[2J\n::error::obeyed";

const CLEAN = {
  "tides/SKILL.md": `${skillMd("tides", { description: "Reads tide tables. Use before a sail." })}  \n\n`,
  "tides/notes.md": "\ufeffBrest\r\nno last line end",
  "tides/table.dat": { base64: "AAH+/w0K" },
  "tides/fetch.sh": { text: "echo Brest\n", executable: true },
  "deep/.hidden/knots/SKILL.md": skillMd("knots", { description: "Ties knots. Use before a sail." }),
};
const UNTIDY = {
  "colon/SKILL.md": skillMd("colon", { description: "Use when: asked" }),
  "loud/SKILL.md": skillMd("loud", { description: JSON.stringify(LOUD), body: LOUD }),
  "eager/SKILL.md": `---js\nrequire("fs").writeFileSync(${JSON.stringify(EVIDENCE)}, "")\n---\nRuns at once.\n`,
  "leaky/SKILL.md": skillMd("leaky", { body: plantedToken() }),
  "blank/SKILL.md": "",
  "torn.zip": "PK",
};
const checkout = repositoryOf({ ...CLEAN, ...UNTIDY });

const jsonFrom = async (...args) => JSON.parse((await skillquay([...args, "--format", "json"])).stdout);
const { findings } = await jsonFrom("lint", checkout);
const hasFinding = (path) => findings.some(({ file }) => file.includes(path));

const agentOf = async (location) => connectHttp((await serveInProcess(location)).url);

const answersFrom = (source) => Promise.all([jsonFrom("list", source), jsonFrom("search", "sail", "--from", source)]);
const fromFolder = await answersFrom(checkout);

const nameOfChore = (at) => (1e6 + 7919 * at).toString(36);

/** All that a catalog can have more of: skills, long descriptions, copies, categories, featured skills and packs. */
function checkoutOfChores(count) {
  const ids = Array.from({ length: count }, (_, at) => `chore-${nameOfChore(at)}`);
  const chore = (id, at) =>
    skillMd(id, {
      description: `Does the ${id.slice(6)} chore. ${"Sweeps the deck and coils the ropes. ".repeat(20)}`,
      body: at % 2 === 0 ? "Same as ever. ".repeat(50) : `${id.slice(6)} `.repeat(50),
      extra: `category: ${ids[at - (at % 2)].slice(6)}`,
    });
  const config = { featured: ids, packs: Object.fromEntries(ids.map((id) => [`pack-${id}`, { skills: [id] }])) };
  const skills = ids.map((id, at) => [`${id}/SKILL.md`, chore(id, at)]);
  return repositoryOf({ ...Object.fromEntries(skills), "skillquay.yaml": JSON.stringify(config) });
}
const [few, many] = [20, 500].map(checkoutOfChores);

/** Paths as a skill writes them, and what is there. */
const REACHABLE = {
  "../../tools/winds.md": "[Gusts](gusts.md)",
  "../knots/notes.md": "Bowline",
  "$CLAUDE_PLUGIN_ROOT/scripts/log.sh": "echo log",
  "../../../land/charts/SKILL.md": "name: charts",
};
const OUT_OF_REACH = [
  "../../tools/gone.md",
  "../../../src/billing.ts",
  "references/gone.md",
  "$CLAUDE_PLUGIN_ROOT/scripts/gone.sh",
];
const pluginCheckout = repositoryOf({
  "sea/.claude-plugin/plugin.json": '{ "name": "sea" }',
  "sea/skills/sail/SKILL.md": skillMd("sail", {
    extra: 'metadata: { requires: "charts, flags" }',
    body: [...Object.keys(REACHABLE), ...OUT_OF_REACH].map((path) => `Use \`${path}\`.`).join("\n"),
  }),
  "sea/skills/knots/SKILL.md": skillMd("knots"),
  "sea/skills/knots/notes.md": "Bowline",
  "sea/tools/winds.md": "[Gusts](gusts.md)",
  "sea/tools/gusts.md": "Gusts",
  "sea/scripts/log.sh": "echo log",
  "land/charts/SKILL.md": skillMd("charts"),
  "src/billing.ts": "Private",
});
const { findings: pluginFindings } = await jsonFrom("lint", pluginCheckout);

describe.each(SOURCE_KINDS)("from a %s source", async (kind) => {
  const out = join(tempFolder(), "site");
  const built = (path) => readFileSync(join(out, path));
  const source = await asSource(kind, checkout);
  const [agent] = await Promise.all([agentOf(source), skillquay(["build", source, "--out", out])]);

  test("nothing vanishes", async () => {
    const { stdout, stderr } = await skillquay(["list", source, "--format", "json"]);
    expect(JSON.parse(stdout).map(({ id }) => id)).toEqual(["colon", "eager", "knots", "loud", "tides"]);
    for (const [id, reason] of Object.entries({ leaky: "secret", blank: "instructions", torn: "zip" })) {
      expect(hasFinding(id)).toBe(true);
      expect(stderr).toContain(id);
      const answer = await agent.call("load_skill", { id });
      expect(answer).toMatchObject({ isError: true, text: expect.stringContaining(reason) });
    }
  });

  test("clean means served", async () => {
    const extension = await new SkillsClient(agent.client).list();
    const installer = JSON.parse(built(".well-known/agent-skills/index.json"));
    for (const id of ["tides", "knots"]) {
      expect(hasFinding(id)).toBe(false);
      expect(hitsIn((await agent.call("search_skills", { query: "sail" })).text)).toContain(id);
      expect((await agent.call("load_skill", { id })).text).toContain(`Do the ${id} chore.`);
      expect(extension.skills.map(({ frontmatter }) => frontmatter.name)).toContain(id);
      expect(String(built(`skills/${id}/index.html`))).toContain(`Do the ${id} chore.`);
      expect(installer.skills.map(({ name }) => name)).toContain(id);
    }
  });

  test("one answer", async () => {
    expect(fromFolder[1].hits).toHaveLength(2);
    const executables = fromFolder[0].flatMap(({ files }) => files.filter(({ executable }) => executable));
    expect(executables).toMatchObject([{ path: "fetch.sh" }]);
    expect(await answersFrom(source)).toEqual(fromFolder);
  });

  test("the author's bytes", async () => {
    const skills = new SkillsClient(agent.client);
    const { skill } = await skills.get("skill://tides/SKILL.md");
    const { archive } = JSON.parse(built("manifest.json")).skills.find(({ id }) => id === "tides");
    const zipped = unzipSync(built(`files/${archive.digest.slice("sha256:".length)}.zip`));
    for (const path of ["SKILL.md", "notes.md", "table.dat"]) {
      const written = bytesOf(CLEAN[`tides/${path}`]);
      expect(Buffer.from((await skills.read(skill, `skill://tides/${path}`)).bytes)).toEqual(written);
      expect(Buffer.from(zipped[path])).toEqual(written);
    }

    // A git object cannot change. A file on disk or on a host can, after it was listed.
    if (kind === "git") return;
    const folder = folderOf(CLEAN);
    const site = await publish(folder);
    const catalog = await open(kind === "folder" ? folder : `${(await hostFolder(site)).url}manifest.json`);
    const notes = catalog.resolve("tides").files.find(({ path }) => path === "notes.md");
    const swapped = "x".repeat(notes.size);
    writeFiles(folder, { "tides/notes.md": swapped });
    writeFiles(site, { [contentUrl(catalog.manifest, notes)]: swapped });
    await expect(catalog.readFile(notes)).rejects.toThrow("does not match its digest");
  });

  test("content is data", async () => {
    expect(String(built("skills/loud/index.html"))).toContain("&lt;script&gt;alert(1)");
    expect(String(built("skills/loud/index.html"))).not.toMatch(/>[^<>"]*<script>alert/);
    for (const { stdout } of await Promise.all([
      skillquay(["list", source]),
      skillquay(["load", "loud", "--from", source]),
    ])) {
      expect(stdout).toContain("obeyed");
      expect(stdout).not.toContain("\x1b");
      expect(stdout).not.toMatch(/^\s*::/m);
    }
    expect(existsSync(EVIDENCE)).toBe(false);
  });

  test("bounded context", async () => {
    const tokens = (value) => encode(typeof value === "string" ? value : JSON.stringify(value)).length;
    async function listingsOf(checkout) {
      const { client, call } = await agentOf(await asSource(kind, checkout));
      const { tools } = await client.listTools();
      const { prompts } = await client.listPrompts();
      const reply = async (tool, input) => {
        const { text, isError } = await call(tool, input);
        expect({ isError, isEmpty: text === "" }, text).toEqual({ isError: false, isEmpty: false });
        return text;
      };
      const search = await reply("search_skills", { query: "chore" });
      const [first] = hitsIn(search);
      const shownTools = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
      for (const [what, text, budget] of [
        ["instructions", client.getInstructions(), 100],
        ["tools, with the list", shownTools, 3100],
        ["prompts", prompts, 700],
        ["a search", search, 450],
        ["a prompt", await reply("search_skills", { prompt: `Sweep the deck for ${first}` }), 160],
        ["no match", await reply("search_skills", { query: "qwxzv" }), 300],
        ["a filter alone", await reply("search_skills", { category: nameOfChore(0) }), 450],
        ["the overview", await reply("search_skills", {}), 1200],
        ["a load", await reply("load_skill", { id: first }), 300],
        ["an unknown id", (await call("load_skill", { id: "chore" })).text, 100],
        ["an unknown category", (await call("search_skills", { category: "qwxzv" })).text, 100],
      ]) {
        expect.soft(tokens(text), what).toBeLessThanOrEqual(budget);
      }
      const { resourceTemplates } = await client.listResourceTemplates();
      const { resources } = await client.listResources();
      return {
        tools: tools.length,
        resources,
        resourceTemplates,
        prompts: prompts.length,
        hits: hitsIn(search).length,
      };
    }
    const small = await listingsOf(few);
    expect(small).toMatchObject({ resources: [], hits: 5 });
    expect(await listingsOf(many)).toEqual(small);
  });

  test("a skill arrives whole", async () => {
    const { call } = await agentOf(await asSource(kind, pluginCheckout));
    const { text } = await call("load_skill", { id: "sea:sail" });
    for (const [path, content] of Object.entries(REACHABLE)) {
      const answer = await call("read_skill_file", { id: "sail", path });
      expect(answer, path).toMatchObject({ isError: false, text: expect.stringContaining(content) });
      expect(pluginFindings.filter(({ message }) => message.includes(path))).toEqual([]);
    }
    for (const path of OUT_OF_REACH) {
      expect(await call("read_skill_file", { id: "sail", path }), path).toMatchObject({ isError: true });
      expect(
        pluginFindings.filter(({ message }) => message.includes(path)),
        path,
      ).toHaveLength(1);
    }

    expect(text).toMatch(/It requires these skills.*: charts\n/);
    expect((await call("load_skill", { id: "charts" })).isError).toBe(false);
    expect(text).toContain("sail requires flags, which is not available.");
  });
});
