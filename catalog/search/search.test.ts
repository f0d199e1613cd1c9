import { describe, expect, test } from "vitest";
import { limits } from "../../schema/limits.ts";
import { catalogInMemory, TEAM_SKILLS } from "../../test/support/search-catalog.ts";
import { describeError } from "../base/errors.ts";
import { rankSkills, searchCatalog } from "./search.ts";

const team = catalogInMemory(TEAM_SKILLS);
const idsOf = (skills) => skills.map(({ id }) => id);
const hitIds = ({ hits }) => hits.map(({ skill }) => skill.id);
const find = async (query, catalog = team, more = {}) =>
  hitIds((await searchCatalog(catalog, { query, ...more })).results[0]);
const refusal = (request, catalog = team) => searchCatalog(catalog, request).then(() => "accepted", describeError);
const filler = (count, from = 0) => Array.from({ length: count }, (_, n) => `w${from + n}`).join(" ");

describe("ranking", () => {
  test.each([
    ["rotate secrets", "rotate-keys"],
    ["Someone pasted our credentials in a public chat, so they have leaked. What do I do now?", "rotate-keys"],
    ["my pods keep crashing", "kubernetes-debug"],
    ["CrashLoopBackOff", "kubernetes-debug"],
    ["release the service to the cluster", "kubernetes-deploy"],
    ["concurrently", "database-migration"],
    ["on-call secrets", "rotate-keys"],
    ["unit tests in C#", "csharp-tests"],
    ["unit tests in c++17", "native-tests"],
    ["cpp", "native-tests"],
    ["unit tests in C", "firmware-tests"],
    ["ＫＵＢＥＲＮＥＴＥＳ ＨＥＬＭ", "kubernetes-deploy"],
    ["ZURICH", "resume-screening"],
    ["zu\u0308rich", "resume-screening"],
    ["sécrets", "rotate-keys"],
    ["发票", "fapiao"],
    ["帮我给客户开一张发票", "fapiao"],
    ["税", "fapiao"],
    ["議事録", "gijiroku"],
    ["ﾁｰﾑ", "gijiroku"],
  ])("%s finds %s first", async (query, id) => {
    expect((await find(query))[0]).toBe(id);
  });

  test("the forms of a word match, even of a short one, but iOS is not IO", async () => {
    const catalog = catalogInMemory([{ id: "a1", description: "keys, PRs and iOS" }]);
    for (const query of ["key", "PR", "ios"]) expect(await find(query, catalog)).toEqual(["a1"]);
    expect(await find("io", catalog)).toEqual([]);
  });

  test("c# does not find c++ or c", async () => {
    expect(await find("c#")).toEqual(["csharp-tests"]);
    expect(await find("c++")).toEqual(["native-tests"]);
  });

  test("an exact id is first, however little its skill says", async () => {
    const loud = { id: "do-it-now", description: "deploy deploy do it", body: "deploy ".repeat(50) };
    const quiet = [{ id: "deploy", formerIds: ["ship"] }, { id: "do-it" }, { id: "vendor/deploy" }];
    const catalog = catalogInMemory([loud, ...quiet]);
    for (const { id } of catalog.skills) expect((await find(` ${id.toUpperCase()} `, catalog))[0]).toBe(id);
    expect(await find("do it", catalog)).toEqual(["do-it"]);
    for (const query of ["ship", "`deploy`", '"deploy"', "/deploy"]) {
      expect((await find(query, catalog))[0]).toBe("deploy");
    }
  });

  test("small talk does not outweigh the request, but still finds a skill that is about it", async () => {
    const desk = { id: "help-desk", description: "Answer a question when a user needs help." };
    const catalog = catalogInMemory([...TEAM_SKILLS, desk]);
    expect((await find("Hi! Quick question, I need help with my crashing pod", catalog))[0]).toBe("kubernetes-debug");
    expect(await find("user question", catalog)).toEqual(["help-desk"]);
  });

  test("a description counts for more than a body, and prose for more than code", async () => {
    const catalog = catalogInMemory([
      { id: "a1", description: "first", body: "~~~\nwalrus\n~~~\nplain" },
      { id: "a2", description: "second", body: "```\nplain\n```\nwalrus" },
      { id: "a3", description: "walrus", body: "plain" },
    ]);
    expect(await find("walrus", catalog)).toEqual(["a3", "a2", "a1"]);
  });

  test.each(["Not for walruses.", "DO NOT USE FOR: seals, walruses (use other)"])(
    "what a description rules out, as in %j, counts for less than what one is for",
    async (exclusion) => {
      const catalog = catalogInMemory([
        { id: "a1", description: `Feeds otters. ${exclusion}`, body: filler(500) },
        { id: "a2", description: `Feeds ${filler(20)} and walruses.`, body: filler(900, 500) },
      ]);
      expect(await find("walrus", catalog)).toEqual(["a2", "a1"]);
    },
  );

  test("words in a phrase beat words in a passage, which beat words far apart", async () => {
    const catalog = catalogInMemory([
      { id: "a1", description: "first", body: `feature ${filler(200)} flag` },
      { id: "a2", description: "second", body: `feature ${filler(5)} flag ${filler(195, 5)}` },
      { id: "a3", description: "third", body: `feature flag ${filler(200)}` },
    ]);
    expect(await find("feature flags", catalog)).toEqual(["a3", "a2", "a1"]);
  });

  test("ties go by id, and the order does not depend on the limit", async () => {
    const skills = Array.from({ length: 120 }, (_, n) => ({ id: `s${n}`, description: `walrus w${n}` }));
    const catalog = catalogInMemory(skills);
    const { hits } = (await searchCatalog(catalog, { query: "walrus", limit: 100 })).results[0];
    expect(hitIds({ hits })).toEqual(idsOf(catalog.skills).slice(0, 100));
    expect(hits.map(({ score }) => score)).toEqual(hits.map(({ score }) => score).sort((a, b) => b - a));
    expect(await find("walrus", catalog, { limit: 3 })).toEqual(["s0", "s1", "s10"]);
  });

  test("words that are properties of every object are only words", async () => {
    const catalog = catalogInMemory([{ id: "constructor", description: "__proto__ toString" }]);
    expect(await find("tostring", catalog)).toEqual(["constructor"]);
    expect(await find("constructor valueOf")).toEqual([]);
  });
});

describe("typos", () => {
  test.each([
    ["kuberentes", "kubernetes"],
    ["migratoin", "migration"],
    ["vulnerble", "vulnerable"],
    ["backfilll", "backfill"],
    ["jubernetes", "kubernetes"],
    ["hlem", "helm"],
    ["postgres", "postgresql"],
  ])("%s is read as %s, and the answer says so", async (typed, meant) => {
    const { results, notes } = await searchCatalog(team, { query: typed });
    expect(hitIds(results[0])).toEqual(await find(meant));
    expect(notes).toEqual([`Read "${typed}" as "${meant}".`]);
  });

  test("a word that matches is never corrected", async () => {
    const catalog = catalogInMemory([
      { id: "a1", description: "trial" },
      { id: "a2", description: "trail" },
    ]);
    expect(await find("trial", catalog)).toEqual(["a1"]);
  });

  const notesOn = async (query, catalog = team) => (await searchCatalog(catalog, { query })).notes;

  test("a typo is corrected among other words that match nothing", async () => {
    expect(await notesOn("kuberntes for giraffes")).toEqual(['Read "kuberntes" as "kubernetes".']);
    expect(await notesOn("colmn for giraffes")).toEqual(['Read "colmn" as "column".']);
    expect(await notesOn("please, vaulr")).toEqual(['Read "vaulr" as "vault".']);
  });

  test.each([
    ["berlin", "perlin"],
    ["fault", "vault"],
    ["paris", "pairs"],
    ["mango", "mongo"],
    ["tiger", "timer"],
    ["beach", "breach"],
    ["bread", "breadcrumb"],
    ["plane", "planet"],
    ["contract", "contrast"],
    ["again", "against"],
    ["meditation", "medication"],
    ["president", "resident"],
    ["dairy", "diary"],
    ["dessert", "desert"],
    ["vocation", "vacation"],
    ["uncle", "unclear"],
  ])("the word %s is not read as %s", async (typed, known) => {
    const catalog = catalogInMemory([{ id: "a1", description: known }]);
    expect(await searchCatalog(catalog, { query: typed })).toMatchObject({ results: [{ hits: [] }], notes: [] });
  });

  test.each(["qwxzv", "xyzzy vaulx", "?!", "the of and", "🦭", "量子力学"])("%s finds nothing", async (query) => {
    expect(await searchCatalog(team, { query })).toEqual({ results: [{ query, hits: [], elsewhere: [] }], notes: [] });
  });
});

describe("asking", () => {
  test("each skill goes to the query that ranks it highest, and only once", async () => {
    const queries = ["kubernetes helm", "kubernetes crashing", " kubernetes helm ", ""];
    const { results } = await searchCatalog(team, { queries });
    expect(results.map(hitIds)).toEqual([["kubernetes-deploy"], ["kubernetes-debug"]]);
    expect(results.map(({ elsewhere }) => idsOf(elsewhere))).toEqual([["kubernetes-debug"], ["kubernetes-deploy"]]);
  });

  test("filters combine, ignore case and accents, and work without a query", async () => {
    expect(await find("", team, { category: "security" })).toEqual(["audit-dependencies", "rotate-keys"]);
    expect(await find("*", team, { tag: "On Call", author: "equipe securite" })).toEqual(["rotate-keys"]);
    expect(await find("deploy", team, { category: "Security", tag: "" })).toEqual(["rotate-keys"]);
    expect(await find("rotate-keys", team, { category: "Operations" })).toEqual([]);
  });

  test("a topic serves as a category", async () => {
    expect(await find("", team, { category: "unit tests" })).toContain("firmware-tests");
  });

  test("a listing that is cut says so", async () => {
    const { notes } = await searchCatalog(team, { author: "Platform", limit: 2 });
    expect(notes).toEqual(["The first 2 of 3, by id. Add a query to rank them."]);
  });

  test("an unknown filter value names the near ones", async () => {
    expect(await refusal({ category: "securty" })).toBe('No skill has the category "securty". Did you mean Security?');
    expect(await refusal({ tag: "zoology" })).toContain("such as on-call, secrets.");
    expect(await refusal({ author: "x" }, catalogInMemory([{ id: "a" }]))).toContain("search without the author");
  });

  test.each([
    [0, 1],
    [-3, 1],
    [1000, 100],
  ])("the limit %d is clamped to %d", async (limit, clamped) => {
    const { results, notes } = await searchCatalog(team, { query: "unit tests c#", limit });
    expect(results[0].hits.length).toBe(Math.min(clamped, 4));
    expect(notes).toEqual([`The limit ${limit} was clamped to ${clamped}: its range is 1 to 100.`]);
  });

  test("a request past a limit is refused by its name", async () => {
    expect(await refusal({ query: "é".repeat(limits.queryBytes / 2 + 1) })).toContain("32 KiB");
    expect(await refusal({ query: "x".repeat(limits.queryBytes) })).toBe("accepted");
    expect(await refusal({ queries: filler(41).split(" ") })).toContain("limit of 40");
  });

  test("hits that only share a word with the query are called weak", async () => {
    const isWeak = async (query) => (await searchCatalog(team, { query })).results[0].weak;
    expect(await isWeak("plan a birthday party for a child who likes dinosaurs")).toBe(true);
    for (const query of ["rotate secrets", "CrashLoopBackOff", "review"]) expect(await isWeak(query)).toBeUndefined();
  });

  test("the notes never contradict the hits", async () => {
    const unavailable = ["review", "ship", "deplot"].map((id) => ({ id, cause: "removed", reason: "old" }));
    const catalog = catalogInMemory([...TEAM_SKILLS, { id: "launch", formerIds: ["ship"] }], { unavailable });
    const notesOn = async (request) => (await searchCatalog(catalog, request)).notes;
    expect(await notesOn({ query: "review" })).toEqual([]);
    expect(await notesOn({ query: "ship" })).toEqual([]);
    expect(await notesOn({ query: "deplot" })).toEqual(["deplot was removed: old."]);
    expect(await notesOn({ query: "kuberentes", category: "Security" })).toEqual([]);
  });

  test("the id of a withheld skill gets the reason", async () => {
    const catalog = catalogInMemory(TEAM_SKILLS, {
      unavailable: [{ id: "leaky", cause: "withheld", reason: "a secret" }],
    });
    expect((await searchCatalog(catalog, { query: "leaky" })).notes).toContain("leaky is withheld: a secret.");
  });
});

describe("copies", () => {
  const original = { id: "tides", description: "Predict tides for a port.", body: filler(100), author: "Ann" };
  const catalog = catalogInMemory([
    original,
    { ...original, id: "vendor/sea", body: `${filler(100)} one more line`, author: "Bo" },
    { ...original, id: "old-tides", deprecated: {} },
    { ...original, id: "harbour", body: filler(100, 50) },
  ]);
  const folded = async (request) =>
    (await searchCatalog(catalog, request)).results[0].hits.map(({ skill, copies }) => idsOf([skill, ...copies]));

  test("fold into one hit, which is not the deprecated one", async () => {
    expect(await folded({ query: "old tides please" })).toEqual([["tides", "old-tides", "vendor/sea"], ["harbour"]]);
  });

  test("can each be found by id, or through a filter", async () => {
    expect((await folded({ query: "old-tides" }))[0]).toEqual(["old-tides", "tides", "vendor/sea"]);
    expect(await folded({ query: "tides", author: "Bo" })).toEqual([["vendor/sea"]]);
  });

  test("have places of their own in the plain ranking", async () => {
    expect(idsOf(await rankSkills(catalog, "sea tides", 10))).toEqual(["vendor/sea", "old-tides", "tides", "harbour"]);
  });
});
