import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderOf, skillMd, tempFolder, writeFiles } from "./support/files.ts";
import { CLIENT_KINDS, connectHttp, hitsIn, serveInProcess } from "./support/mcp.ts";

const FILES = {
  "tides/SKILL.md": skillMd("tides", {
    description: "Predict high water.",
    body: "Read the almanac.",
    version: "1.0.0",
  }),
  "mooring/SKILL.md": skillMd("mooring", { description: "Book a berth for a yacht." }),
  "spring-tides/SKILL.md": skillMd("spring-tides", { extra: "disable-model-invocation: true" }),
  "old-tides/SKILL.md": skillMd("old-tides"),
  "skillquay.yaml": "featured: [tides, old-tides]\ndeprecated: {old-tides: {reason: Wrong}}",
};
const usageLog = join(tempFolder(), "usage.jsonl");
const { url } = await serveInProcess(folderOf(FILES), { mcp: { usageLog } });
const { client } = await connectHttp(url);

async function textOf(name, task, from = client) {
  const { messages } = await from.getPrompt({ name, arguments: task === undefined ? undefined : { task } });
  expect(messages).toMatchObject([{ role: "user" }]);
  return messages[0].content.text;
}

test.each(CLIENT_KINDS)("%s gets one prompt for any skill, and one for each featured skill", async (kind) => {
  const { client } = await connectHttp(url, { kind });
  expect((await client.listPrompts()).prompts).toMatchObject([
    { name: "skill", arguments: [{ name: "task" }] },
    { name: "tides", description: "Predict high water." },
  ]);
  expect(await textOf("tides", "for Brest", client)).toMatch(
    /task: for Brest\n\nSkill tides@1.0.0\n.*Read the almanac/s,
  );
});

test.each(["tides", "/tides", " Tides ", "tides@^1", "/tides for Brest"])("%j hands over the skill", async (task) => {
  expect(await textOf("skill", task)).toContain("Read the almanac.");
});

test("a task gets the hits, also when it starts with a word that is an id, and nothing gets the overview", async () => {
  const text = await textOf("skill", "book a berth in Zanzibar");
  expect(text).toContain("book a berth in Zanzibar");
  expect(hitsIn(text)).toEqual(["mooring"]);
  expect(hitsIn(await textOf("skill", "mooring fees and high water"))).toEqual(expect.arrayContaining(["tides"]));
  expect(await textOf("skill", "book")).toMatch(/If my command had more words.*$/);
  expect(await textOf("skill")).toContain("Catalog: 4 skills.");
});

test("a skill that is handed over is logged as a load, and the task is not logged", async () => {
  await textOf("skill", "/mooring in Zanzibar");
  await expect.poll(() => existsSync(usageLog) && readFileSync(usageLog, "utf8")).toContain('"id":"mooring"');
  expect(readFileSync(usageLog, "utf8")).not.toContain("Zanzibar");
});

test("an unknown prompt or version is an error that says so", async () => {
  const refusal = (message) => ({ code: -32602, message: expect.stringContaining(message) });
  await expect(textOf("mooring")).rejects.toMatchObject(refusal('There is no prompt "mooring"'));
  await expect(textOf("skill", "tides@9")).rejects.toMatchObject(refusal("Its versions: 1.0.0"));
});

test.each([
  ["", ["mooring", "spring-tides", "tides"]],
  ["/TI", ["tides", "spring-tides"]],
  ["book a berth", ["mooring"]],
  ["qwxzv", []],
])("%j is completed to %j", async (value, values) => {
  const ref = { type: "ref/prompt", name: "skill" };
  expect((await client.complete({ ref, argument: { name: "task", value } })).completion.values).toEqual(values);
});

test("a client hears when the featured skills change", async () => {
  const source = folderOf(FILES);
  const { live, url } = await serveInProcess(source);
  const { client } = await connectHttp(url);
  const heard = new Promise((resolve) => client.setNotificationHandler("notifications/prompts/list_changed", resolve));
  await client.listen({ promptsListChanged: true });
  writeFiles(source, { "skillquay.yaml": "featured: [mooring]" });
  await live.refresh();
  await heard;
  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(["skill", "mooring"]);
});
