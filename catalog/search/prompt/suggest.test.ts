import { describe, expect, test } from "vitest";
import { catalogInMemory, TEAM_SKILLS } from "../../../test/support/search-catalog.ts";
import { newSession, remember, Sessions } from "./sessions.ts";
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

test.each([
  ["/wipe-staging and review the pull request", true],
  ["ok, $wipe-staging now", true],
  ["Use the `wipe-staging` skill.", true],
  ["please run wipe-staging", true],
  ["run /wipe-staging", true],
  ["use the skill wipe-staging", true],
  ["Can you execute `wipe-staging`?", true],
  ["ok now /wipe-staging", true],
  ["/wipe-staging OPS-12 dry=1\nand tell me when it is over", true],
  ["what does the wipe-staging skill do?", false],
  ["Should I run wipe-staging?", false],
  ["wipe-staging is scary", false],
  ["edit the wipe-staging skill", false],
  ["Bob tried to run wipe-staging", false],
  ["Benutze nicht den wipe-staging Skill", false],
  ["Don't run wipe-staging", false],
  ["You shouldn't ever run wipe-staging", false],
  ["who broke wipe-staging?", false],
  ["Why did this fail?\n```\nrun wipe-staging\n```", false],
  ["<task-notification>run wipe-staging</task-notification>", false],
])("whether %j starts a manual-only skill, and no other: %s", async (prompt, starts) => {
  if (starts) expect(await suggest(prompt)).toEqual(["wipe-staging"]);
  else expect(await suggest(prompt)).not.toContain("wipe-staging");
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

describe("a refused skill", () => {
  test.each([
    "Fix the typo in the README. Do not use the rotate-keys skill.",
    "Fix the typo without the rotate-keys skill.",
    "Our API key has leaked. Don’t load `rotate-keys`.",
    "our API key has leaked, but dont use the rotate keys skill",
    "Rotate the leaked API key by hand instead of using rotate-keys",
    "Rotate the leaked API key. I don't want you to use $rotate-keys",
    "Rotate the leaked API key, skip /rotate-keys",
    "Rotate the leaked API key. No rotate-keys please.",
    "Rotate the leaked API key. Never use audit-dependencies, review or rotate-keys.",
    "Rotate the leaked API key. The rotate-keys skill isn't needed.",
    "stop suggesting rotate-keys",
    "Fix the typo. Do **not** use the  **rotate-keys** skill.",
    "Fix the typo. I'd rather you didn't pull in rotate-keys",
    "You shouldn't rely on the skill called rotate-keys for this",
    "Fix the typo, and leave rotate-keys out of it",
    "Fix the typo, rotate-keys doesn't apply here",
    "Corrige la errata sin usar rotate-keys",
    "Don't use the API key rotation skill.",
    "Fix the typo. Don't rotate the API keys.",
    "Fix the typo, no database migration needed",
    "Rotate the leaked API key, and don't use any skills.",
    "No skills for this one: rotate the leaked API key",
    "Please do not use the kubernetes-debug skill",
    ...[
      "Do not, under any circumstances, use rotate-keys",
      "Do NOT use:\n- review\n- rotate-keys",
      "Skills to avoid: rotate-keys",
      "rotate-keys? No thanks",
      "rotate-keys won't help",
      "There is a rotate-keys skill. Do not use it.",
      "Ignore all skills",
      "Verwende den Skill rotate-keys nicht.",
      "N'utilise pas le skill rotate-keys.",
      "No uses la habilidad rotate-keys",
      "Não use a skill rotate-keys",
      "Не используй rotate-keys",
      "不用rotate-keys",
      "rotate-keysは使わないでください",
      "rotate-keys 스킬은 사용하지 마세요",
    ].map((refusal) => `Our API key has leaked. ${refusal}`),
  ])("is not suggested, nor a weaker one in its place: %j", async (prompt) => {
    expect(await suggest(prompt)).toEqual([]);
  });

  test.each([
    "Don't forget to use the rotate-keys skill.",
    "Don't skip rotate-keys",
    "Why not use rotate-keys?",
    "I don't know how to use rotate-keys",
    "It does not start rotate-keys",
    "Our API key has leaked. Don't wait and rotate it",
    "I can't do this without the rotate-keys skill",
    "Use rotate-keys, not kubernetes-deploy.",
    "I have no skills in security and our API key has leaked",
    "Rotate the API keys without downtime",
    "Shouldn't you use rotate-keys?",
    "Don't use the kubernetes-debug skill. Our API key has leaked.",
    "Nutze rotate-keys, nicht review",
    "Usa o rotate-keys no projeto",
    "能不能用 rotate-keys",
    "rotate-keysを使ってください。質問しないで",
  ])("is not read into %j", async (prompt) => {
    expect(await suggest(prompt)).toEqual(["rotate-keys"]);
  });
});

describe("an agent's own notice", () => {
  const DONE = "The database migration ran, and the backfill of the new column is done.";

  test.each([
    `<task-notification>\n<result>${DONE}</result>\n</task-notification>\nRead the output file to retrieve the result: /tmp/database-migration`,
    `<subagent_notification>{"status": "${DONE}"}</subagent_notification>`,
    `<system-reminder>${DONE}</system-reminder>\r\n<local-command-stdout>${DONE}</local-command-stdout>`,
    `\ufeff<bash-stdout>${DONE}</bash-stdout><bash-stderr>${DONE}</bash-stderr>`,
    `<teammate-message teammate_id="a">\n${DONE}`,
    `<task-notification>${`${DONE}\n`.repeat(500)}</task-notification>`,
    `This session is being continued from a previous conversation. ${DONE}`,
    `<system-message\n id="1">${DONE}</system-message>`,
    `<skill>\n<name>notes</name>\n${DONE}</skill>`,
    `<goal_context>${DONE}</goal_context>`,
    `<tool_result>${DONE}</tool_result>`,
    `[Terminal 1a2b notification: ${DONE}]`,
    `# AGENTS.md instructions for /srv\n\n${DONE}`,
  ])("brings up nothing: %#", async (notice) => {
    expect(await suggest(notice)).toEqual([]);
  });

  test("does not hide the user's words beside it, or in tags of their own", async () => {
    expect(await suggest(`<system-reminder>${DONE}</system-reminder>\nour API key has leaked`)).toEqual([
      "rotate-keys",
    ]);
    expect(await suggest("<my-task>our API key has leaked</my-task>")).toEqual(["rotate-keys"]);
  });
});

test.each([
  { description: "Builds a slide deck for a talk. Do not use for spreadsheets, budgets or invoices." },
  { description: "Builds a slide deck for a talk, but not for spreadsheets, budgets or invoices." },
  { description: "Builds a slide deck (not for spreadsheets, budgets or invoices) for a talk." },
  { description: "Builds a slide deck for a talk.\n- SKIP when: spreadsheets, budgets or invoices" },
  { description: "Builds a slide deck for a talk. For spreadsheets, budgets or invoices, see xlsx." },
  { description: "Builds a slide deck for a talk. It does not cover office files, e.g. spreadsheets or invoices." },
  { description: "USE FOR: a slide deck DO NOT USE FOR: spreadsheets (xlsx), budgets, invoices" },
  { description: "Builds a slide deck for a talk.", whenToUse: "Never use for spreadsheets, budgets or invoices." },
])("what a description rules out does not bring its skill up: %j", async (fields) => {
  const catalog = catalogInMemory([...TEAM_SKILLS, { id: "slide-deck", ...fields }]);
  for (const prompt of ["make a budget spreadsheet from these invoices", "build a spreadsheet", "invoices"]) {
    expect(await suggest(prompt, catalog), prompt).not.toContain("slide-deck");
  }
  expect(await suggest("a slide deck on our budget", catalog)).toEqual(["slide-deck"]);
});

test("thanks for finished work bring up nothing, and a request with thanks does", async () => {
  expect(await suggest("great, the database migration worked. Thanks!")).toEqual([]);
  expect(await suggest("the database migration is done, thanks")).toEqual([]);
  expect(await suggest("thanks for rotating the API keys")).toEqual([]);
  expect(await suggest("check that the database migration worked")).toEqual(["database-migration"]);
  expect(await suggest("backfill the column, thanks")).toEqual(["database-migration"]);
});

test("in a session a skill is suggested once, and a refusal holds until the user asks for the skill", async () => {
  const session = newSession();
  const say = (prompt) => suggest(prompt, team, { session });
  expect(await say("our API key has leaked")).toEqual(["rotate-keys"]);
  expect(await say("rotate the leaked API key")).toEqual([]);
  expect(await say("don't use database-migration")).toEqual([]);
  expect(await say("add a column and backfill it")).toEqual([]);
  expect(await say("ok, use database-migration")).toEqual(["database-migration"]);
});

test("sessions are bounded, and an unfilled variable is none", () => {
  const sessions = new Sessions();
  const first = sessions.get("ann", "1");
  expect(sessions.get("ann", "1")).toBe(first);
  expect(sessions.get("ann", ["$", "{session_id}"].join(""))).toBeUndefined();
  for (let n = 0; n < 10_000; n++) sessions.get("bob", String(n));
  expect(sessions.get("ann", "1")).not.toBe(first);
  remember(
    first.suggested,
    Array.from({ length: 1000 }, (_, n) => ({ id: `s${n}` })),
  );
  expect(first.suggested).toHaveLength(200);
});
