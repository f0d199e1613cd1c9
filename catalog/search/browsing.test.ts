import { describe, expect, test } from "vitest";
import { catalogInMemory, TEAM_SKILLS } from "../../test/support/search-catalog.ts";
import { nearDuplicates } from "./duplicates.ts";
import { popularSkills, trendingSkills } from "./popularity.ts";
import { relatedSkills } from "./related.ts";
import { topicsOf } from "./topics.ts";

const team = catalogInMemory(TEAM_SKILLS);
const idsOf = (skills) => skills.map(({ id }) => id);
const topicsIn = async (catalog) => (await topicsOf(catalog)).map(({ label, skills }) => [label, ...idsOf(skills)]);

describe("topics", () => {
  test("come from categories, tags and the skills' own words", async () => {
    expect(await topicsIn(team)).toMatchInlineSnapshot(`
      [
        [
          "on-call",
          "kubernetes-debug",
          "kubernetes-deploy",
          "rotate-keys",
        ],
        [
          "unit tests",
          "csharp-tests",
          "firmware-tests",
          "native-tests",
        ],
        [
          "Operations",
          "kubernetes-debug",
          "kubernetes-deploy",
        ],
        [
          "Security",
          "audit-dependencies",
          "rotate-keys",
        ],
      ]
    `);
  });

  test("are written as the skills write them, and are never a word such as 'create'", async () => {
    const catalog = catalogInMemory([
      { id: "create-aws-bucket", description: "Create storage on AWS." },
      { id: "create-aws-queue", description: "Create an AWS queue." },
      { id: "create-invoice", description: "Create an invoice." },
    ]);
    expect(await topicsIn(catalog)).toEqual([["AWS", "create-aws-bucket", "create-aws-queue"]]);
  });

  const labelsOf = async (skills) => (await topicsOf(catalogInMemory(skills))).map(({ label }) => label);
  const others = TEAM_SKILLS.filter(({ id }) => /rotate|audit|resume|fapiao|ftp|wipe/.test(id)).map(
    ({ id, description }) => ({ id, description }),
  );
  const three = (id, description, more) =>
    ["north", "south", "west"].map((name) => ({ id: `${id}-${name}`, description: description(name), ...more }));

  test.each([
    ["a noun for a verb", "migrate", (name) => `Migrate ${name}. Use for a migration.`, ["migration"]],
    ["a phrase for a vague word", "review", (name) => `Do a code-review of ${name}.`, ["code-review"]],
    ["a compound for its fragment", "seq", (name) => `Count RNA-seq reads in ${name}.`, ["RNA-seq"]],
    ["nothing for a vague word alone", "analysis", (name) => `An analysis of ${name}.`, []],
    ["nothing for an adjective", "scientific", (name) => `Draw scientific ${name}ern maps.`, []],
    ["nothing for a verb alone", "polish", (name) => `Polish ${name}.`, []],
  ])("have %s", async (_, id, description, labels) => {
    expect(await labelsOf([...others, ...three(id, description)])).toEqual(labels);
  });

  test("are never near-duplicates, nor the name that most skills carry", async () => {
    const skills = [
      ...others,
      ...three("react18", (name) => `Upgrade ${name} to React18.`, { tags: ["react"] }),
      ...three("react19", (name) => `Port ${name} to React19.`, { tags: ["React-Native"] }),
    ].map((skill) => ({ ...skill, id: `acme-${skill.id}`, tags: ["acme", ...(skill.tags ?? [])] }));
    expect(await labelsOf(skills)).toEqual([expect.stringMatching(/^react/i)]);
  });

  test("have no skill whose word only shares the label's stem", async () => {
    const catalog = catalogInMemory([
      ...others,
      ...three("ads", (name) => `Buy ${name}ern ads.`),
      ...three("accounting", (name) => `Close the ${name}ern accounting.`),
      { id: "adding-tables", description: "For adding a table." },
      { id: "account-plan", description: "Plan for an account." },
    ]);
    const sizes = (await topicsOf(catalog)).map(({ label, skills }) => `${label} ${skills.length}`);
    expect(sizes).toEqual(["accounting 3", "ads 3"]);
  });

  test("that one source declares have the other sources' skills on that subject", async () => {
    const catalog = catalogInMemory([
      ...three("vendor/lock", (name) => `Lock the ${name} door.`, { category: "Security" }),
      { id: "vendor/security-poster", description: "Draw a security poster.", category: "Design" },
      { id: "security-audit", description: "Audit a service.", category: "Chores" },
      { id: "rotate", description: "Rotate a key.", tags: ["security"] },
      { id: "invoice", description: "Write an invoice." },
    ]);
    const [[label, ...ids]] = await topicsIn(catalog);
    expect([label, ids.filter((id) => !id.includes("lock"))]).toEqual(["Security", ["rotate", "security-audit"]]);
  });

  test("follow the categories when every skill declares one", async () => {
    const skills = TEAM_SKILLS.map((skill, position) => ({ ...skill, category: ["Red", "Blue", "red"][position % 3] }));
    expect((await topicsOf(catalogInMemory(skills))).map(({ skills }) => skills.length)).toEqual([10, 5]);
  });
});

describe("related skills", () => {
  test("are on the same subject", async () => {
    expect(idsOf(await relatedSkills(team, team.get("kubernetes-debug"), 1))).toEqual(["kubernetes-deploy"]);
    expect(await relatedSkills(team, team.get("fapiao"), 3)).toEqual([]);
  });

  test("are none in a small catalog whose skills share only a chance word", async () => {
    const catalog = catalogInMemory(["database-migration", "audit-dependencies"].map((id) => team.get(id)));
    for (const skill of catalog.skills) expect(await relatedSkills(catalog, skill, 3)).toEqual([]);
  });

  test("are never copies or deprecated", async () => {
    const debug = team.get("kubernetes-debug");
    const old = { ...debug, id: "kubernetes-old", body: "Restart it.", deprecated: {} };
    const catalog = catalogInMemory([...TEAM_SKILLS, { ...debug, id: "vendor/kubernetes-debug" }, old]);
    expect(idsOf(await relatedSkills(catalog, debug, 1))).toEqual(["kubernetes-deploy"]);
  });
});

test("near-duplicates are alike in both description and body", () => {
  const words = (from, count) => Array.from({ length: count }, (_, n) => `w${from + n}`).join(" ");
  const original = { description: words(0, 20), body: words(100, 200) };
  const skills = [
    original,
    { ...original, description: words(5, 20) },
    { description: words(1, 20).toUpperCase(), body: words(110, 200) },
    { ...original, body: words(150, 200) },
    { ...original, body: words(100, 400) },
    original,
  ];
  expect(nearDuplicates(skills)).toEqual([[0, 2, 5]]);
});

test("popular goes by all loads, and trending by growth", () => {
  const usage = [
    { id: "review", loads: 900, recentLoads: 105, earlierLoads: 100 },
    { id: "rotate-keys", loads: 6, recentLoads: 5, earlierLoads: 1 },
    { id: "fapiao", loads: 40, recentLoads: 1, earlierLoads: 9 },
    { id: "ftp-upload", loads: 99, recentLoads: 99, earlierLoads: 0 },
    { id: "since-deleted", loads: 99, recentLoads: 99, earlierLoads: 0 },
  ];
  const catalog = catalogInMemory(TEAM_SKILLS, { usage });
  expect(idsOf(popularSkills(catalog))).toEqual(["review", "fapiao", "rotate-keys"]);
  expect(idsOf(trendingSkills(catalog))).toEqual(["rotate-keys", "review"]);
  expect(popularSkills(team)).toEqual([]);
});
