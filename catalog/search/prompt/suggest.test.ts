import { describe, expect, test } from "vitest";
import { catalogInMemory, TEAM_SKILLS } from "../../../test/support/search-catalog.ts";
import { suggestSkills } from "./suggest.ts";

const team = catalogInMemory(TEAM_SKILLS);
const suggest = async (prompt, catalog = team, options = {}) =>
  (await suggestSkills(catalog, prompt, options)).map(({ skill }) => skill.id);

const CHATTER =
  "Morning! We took the kids to the lake and it rained, so we played board games in the cabin. " +
  "My sister is visiting next month, which means that I finally have to paint the guest room. ";
const FRAMES = Array.from(
  { length: 400 },
  (_, n) => `    at renderWidget${n} (/home/sam/web/node_modules/react-dom/cjs/react-dom.development.js:${n}:18)`,
).join("\n");
const TRACE = `TypeError: Cannot read properties of undefined (reading 'map')\n${FRAMES}`;

const FITTING = [
  ["rotate keys", "rotate-keys"],
  ["CrashLoopBackOff", "kubernetes-debug"],
  ["my pods keep crashing", "kubernetes-debug"],
  ["Our API credentials have leaked. What do I do now?", "rotate-keys"],
  ["add a column to the orders table and backfill it", "database-migration"],
  ["reveiw my pull reqeust", "review-pull-request"],
  ["帮我给客户开一张增值税发票", "fapiao"],
];
const UNRELATED = [
  "",
  "?!",
  "yes, go ahead",
  "thanks, that worked",
  "try it again",
  "What is the capital of Australia?",
  "Write a limerick about a cat who is afraid of the key to the cellar",
  "Count the lines of all text files under this folder",
  "Plan a week of vegetarian dinners, and give me a shopping list.",
];

describe.each([
  ["alone", (prompt) => prompt],
  ["after small talk", (prompt) => CHATTER + prompt],
  ["after pages of small talk", (prompt) => CHATTER.repeat(200) + prompt],
  ["before a stack trace", (prompt) => `${prompt}\r\n${TRACE}`],
  ["after a stack trace", (prompt) => `${TRACE}\n\n${prompt}`],
  ["after a long code block", (prompt) => `\`\`\`\n${"let total = sum of the rows\n".repeat(9000)}\`\`\`\n${prompt}`],
])("a request %s", (_, surround) => {
  test.each(FITTING)("%j brings up %s first", async (prompt, id) => {
    expect((await suggest(surround(prompt)))[0]).toBe(id);
  });

  test.each(UNRELATED)("%j brings up nothing", async (prompt) => {
    expect(await suggest(surround(prompt))).toEqual([]);
  });
});

test("what was pasted counts when the request alone says nothing", async () => {
  const pasted = "```\nNAME   READY   STATUS\npod/api-7d9f   0/1   CrashLoopBackOff\nkubernetes: probe failed\n```";
  expect((await suggest(`Why is this?\n${pasted}`))[0]).toBe("kubernetes-debug");
  expect(await suggest(`Rotate the API keys that leaked here:\n${pasted}`)).toEqual(["rotate-keys"]);
});

test("at most three skills come, and never a manual-only or deprecated one", async () => {
  expect(await suggest("write unit tests and review the pull request")).toHaveLength(3);
  expect(await suggest("delete all data in the staging environment")).not.toContain("wipe-staging");
  expect(await suggest("upload the site by FTP")).toEqual([]);
});

test.each(["/review this", "try $review on it", "Use the `review` skill.", "ok, run native-tests"])(
  "%j names a skill, which comes first",
  async (prompt) => {
    expect((await suggest(prompt))[0]).toBe(/review|native-tests/.exec(prompt)[0]);
  },
);

test("a path or a file that is called like a skill does not name it, and a manual-only skill stays out", async () => {
  const catalog = catalogInMemory([{ id: "to-do" }, { id: "tmp" }, { id: "set-up", manualOnly: true }]);
  expect(await suggest("is it in /srv/to-do or to-do.md or /srv/x, after the set-up?", catalog)).toEqual([]);
});

test("a word that every skill uses does not make a prompt fit", async () => {
  const branded = (skill) => ({ ...skill, description: `${skill.description} For Zorvex.` });
  const catalog = catalogInMemory(TEAM_SKILLS.map(branded));
  expect(await suggest("When does Zorvex close for the holidays?", catalog)).toEqual([]);
  expect(await suggest("rotate the Zorvex keys", catalog)).toContain("rotate-keys");
});

test("filters apply", async () => {
  expect(await suggest("rotate keys", team, { filters: { category: "Operations" } })).toEqual([]);
});

test.each([0, 1, 3, 3000])("a catalog of %d skills answers the fitting prompt and no other", async (size) => {
  const variant = (n) => ({ ...TEAM_SKILLS[1 + (n % 9)], id: `skill-${n}`, body: `w${n} x${n} y${n}` });
  const catalog = catalogInMemory(Array.from({ length: size }, (_, n) => (n === 0 ? TEAM_SKILLS[0] : variant(n))));
  expect(await suggest("our API key has leaked", catalog)).toEqual(size === 0 ? [] : ["rotate-keys"]);
  for (const prompt of UNRELATED) expect(await suggest(prompt, catalog), prompt).toEqual([]);
});
