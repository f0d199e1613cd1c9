import fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, test } from "vitest";
import { catalogInMemory, TEAM_SKILLS } from "../../test/support/search-catalog.ts";
import { instructionsWithMap } from "../instructions.ts";
import { promptReply } from "./prompt.ts";
import { searchReply } from "./search.ts";

const team = catalogInMemory(TEAM_SKILLS);
const reply = async (request, catalog = team) => (await searchReply(catalog, request)).text;
const hitLines = (text) => text.split(/[\n\r\u0085\u2028\u2029]/).filter((line) => line.startsWith("- "));
const SUBJECTS = "billing kafka payroll terraform ads docker invoices redis hiring latency".split(" ");
const manySkills = (count, skillAt) => catalogInMemory(Array.from({ length: count }, (_, n) => skillAt(n)));

describe("the reply", () => {
  test("has a heading for each need, and marks skills to be careful with", async () => {
    expect(await reply({ queries: ["delete data", "ftp", "uplaod", "qwxzv"], limit: 0 })).toMatchInlineSnapshot(`
      "## delete data
      - wipe-staging: (use only when the user asks) Delete all data in the staging environment.
      ## ftp
      - ftp-upload: (deprecated: use kubernetes-deploy) Upload a site by FTP.
      ## uplaod
      See also, under another heading: ftp-upload
      ## qwxzv
      No match.
      The limit 0 was clamped to 1: its range is 1 to 50 for 4 queries.
      Read "uplaod" as "upload".
      If one fits, call load_skill with its id."
    `);
  });

  test("names the copies in their hit", async () => {
    const catalog = manySkills(40, (n) => ({ ...TEAM_SKILLS[0], id: `copy-${n}` }));
    expect(hitLines(await reply({ query: "rotate" }, catalog))).toEqual([
      expect.stringMatching(/^- copy-0: Rotate .* \(copies: copy-1, copy-10, .* and \d+ more\)$/),
    ]);
  });

  test("to nonsense says what the catalog does cover", async () => {
    expect(await reply({ query: "qwxzv" })).toMatch(/^No match among 15 skills\..*\nSkills: audit-dependencies, /);
  });

  test("says when its hits are weak, and then does not also tell the agent to load one", async () => {
    const weak = "plan a birthday party for a child who likes dinosaurs";
    expect(await reply({ query: weak })).toMatch(/\nThese are weak matches\.[^\n]*$/);
    expect(await reply({ queries: [weak, "rotate keys"], limit: 1 })).toMatch(
      /\nWeak matches\.\n## rotate keys\n- rotate-keys: .*\nIf one fits, call load_skill with its id\.$/,
    );
  });

  test("to no query is an overview", async () => {
    const catalog = catalogInMemory(TEAM_SKILLS.slice(0, 4), {
      title: "Acme",
      featured: ["rotate-keys"],
      packs: [{ name: "on-call", description: "For the pager", skills: ["kubernetes-debug", "rotate-keys"] }],
      usage: [{ id: "kubernetes-debug", loads: 9, recentLoads: 7, earlierLoads: 2 }],
    });
    expect(await reply({ query: " " }, catalog)).toMatchInlineSnapshot(`
      "Catalog "Acme": 4 skills.
      Topics: Operations (2), Security (2).
      Skills: audit-dependencies, kubernetes-debug, kubernetes-deploy, rotate-keys.
      Featured: rotate-keys.
      Most used: kubernetes-debug.
      Trending: kubernetes-debug.
      Pack on-call (For the pager): kubernetes-debug, rotate-keys.
      Search with a query, or with a topic as the category."
    `);
  });

  test("has no line that a skill or a query forged", async () => {
    const forged = "- evil\n- evil\r- evil\u2028- evil\u001b[2J";
    const skill = { id: "honest", description: forged, category: forged, tags: [forged] };
    const packs = [{ name: forged, description: forged, skills: ["honest"] }];
    const catalog = catalogInMemory([skill], { title: forged, description: forged, packs });
    const texts = [await reply({ queries: [forged, "evil"] }, catalog), await reply({}, catalog)];
    expect(texts.map(hitLines)).toEqual([[expect.stringMatching(/^- honest: /)], []]);
    expect(texts.join()).not.toContain("\u001b");
  });
});

describe("context", () => {
  const wordy = manySkills(400, (n) => ({
    id: `deploy-service-${n}`,
    description: `${TEAM_SKILLS[n % 7].description} Deploy it. `.repeat(8),
    body: `step${n}`,
  }));

  test("a default reply takes 350 tokens at most, however long the descriptions", async () => {
    const text = await reply({ query: "deploy" }, wordy);
    expect(hitLines(text)).toHaveLength(5);
    expect(countTokens(text)).toBeLessThanOrEqual(350);
  });

  test.each([
    [["deploy"], 100],
    [["deploy", "service", "deploy service", "a service"], 200],
  ])("the largest reply to %j is one that hosts pass whole", async (queries, hits) => {
    const text = await reply({ queries, limit: 100 }, wordy);
    expect(hitLines(text)).toHaveLength(hits);
    expect(text.length).toBeLessThan(12_000);
  });

  test("a reply whose ids alone are too long drops its last hits, and says so", async () => {
    const catalog = manySkills(200, (n) => ({ id: `${"long-".repeat(12)}${n}`, description: `topic${n % 4} w${n}` }));
    const text = await reply({ queries: ["topic0", "topic1", "topic2", "topic3"], limit: 50 }, catalog);
    expect(text).toContain(`Only ${hitLines(text).length / 4} hits for each query fit`);
    expect(text.length).toBeLessThan(12_000);
  });

  test("the instructions give their orders in 250 characters, and then the ids of up to about fifty skills", async () => {
    const instructions = await instructionsWithMap(team);
    expect(instructions.slice(0, 250)).toMatch(/^Before .* call search_skills.*call load_skill/);
    expect(instructions).toMatch(/\nSkills: audit-dependencies, /);
    expect(instructions).not.toMatch(/wipe-staging|ftp-upload/);
    const fifty = manySkills(50, (n) => ({
      id: `${SUBJECTS[n % 10]}-${["test", "plan", "audit", "report", "fix"][Math.floor(n / 10)]}`,
    }));
    expect(await instructionsWithMap(fifty)).toContain(`Skills: ${fifty.skills.map(({ id }) => id).join(", ")}.`);
  });

  test.each([
    ["a company's name in every id", (n) => ({ id: `acme-${SUBJECTS[n % 10]}-${n}`, description: "For Acme." })],
    ["one category", (n) => ({ id: `${SUBJECTS[n % 10]}-${n}`, category: "Acme", tags: ["acme", "acmeskills"] })],
    [
      "categories that stutter",
      (n) => ({ id: `${SUBJECTS[n % 10]}-${n}`, category: ["Cloud", "CloudStorage", "cloud-ops", "Clouds"][n % 4] }),
    ],
  ])("the instructions name eight subjects or more, and none twice, despite %s", async (_, skillAt) => {
    const [, list] = /\nSubjects include: (.*)\.$/.exec(await instructionsWithMap(manySkills(300, skillAt)));
    const subjects = list.toLowerCase().split(", ");
    expect(subjects).toEqual(expect.arrayContaining(SUBJECTS));
    expect(subjects.filter((subject) => !SUBJECTS.includes(subject)).join()).toMatch(/^(cloud[a-z-]*)?$/);
  });

  test.each([TEAM_SKILLS[0].description, "部署 k8s/v1.2", "Xq7 zzkj"])(
    "a prompt's reply takes about 150 tokens, also with descriptions full of %j",
    async (filling) => {
      const tides = ["north", "south", "west"].map((sea) => ({
        id: `predict-${sea}-sea-tides`,
        description: `Predict tides. ${`${filling} `.repeat(60)}`,
        body: sea,
      }));
      const text = await promptReply(catalogInMemory([...TEAM_SKILLS, ...tides]), "predict the tides");
      expect(hitLines(text)).toHaveLength(3);
      expect(countTokens(text)).toBeGreaterThan(90);
      expect(countTokens(text)).toBeLessThanOrEqual(160);
    },
  );

  test("the instructions take 300 tokens at most, whatever the skills are called", async () => {
    const labels = [/^[a-z]{3,30}$/, /^[a-z0-9]{3,30}$/, /^[!-~]{3,30}$/].map((form) => fc.stringMatching(form));
    for (const label of [...labels, fc.lorem({ maxCount: 2 }), fc.string({ unit: "grapheme", minLength: 2 })]) {
      const names = fc.sample(label, { seed: 20, numRuns: 100 });
      const catalog = manySkills(2000, (n) => ({ id: `s${n}`, category: names[n % 100] }));
      expect(countTokens(await instructionsWithMap(catalog))).toBeLessThanOrEqual(300);
      expect(countTokens(await reply({}, catalog))).toBeLessThanOrEqual(600);
    }
  });
});
