import { expect, test } from "vitest";
import { catalogInMemory } from "../../test/support/search-catalog.ts";
import { listsOf } from "./lists.ts";

test.each([
  [200, undefined],
  [201, "The latest 200"],
])("the list of new skills among %i is called %s", async (length, excerpt) => {
  const catalog = catalogInMemory(Array.from({ length }, (_, at) => ({ id: `skill-${at}`, description: "A skill." })));
  const skills = catalog.skills.map((skill) => ({ ...skill, created: "2026-01-01" }));
  const lists = await listsOf(catalog.withManifest({ ...catalog.manifest, skills }));
  expect(lists.find(({ path }) => path === "new/").excerpt).toBe(excerpt);
});
