import { crc32 } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { limits } from "../../schema/limits.ts";
import { catalogInMemory, TEAM_SKILLS } from "../../test/support/search-catalog.ts";
import { digestOf } from "../base/digest.ts";
import { UserError } from "../base/errors.ts";
import { Catalog } from "../model/catalog.ts";
import { impactIn } from "../search-index/postings.ts";
import { SEARCH_FORMAT, SearchIndex } from "../search-index/search-index.ts";
import { buildIndex } from "./build-index.ts";
import { searchCatalog } from "./search.ts";
import { termOf, wordsIn } from "./words.ts";

const SEEDED = { seed: 20, numRuns: 100 };
const team = catalogInMemory(TEAM_SKILLS);
const { bytes } = await team.searchIndex();

test("every word of every skill is found again, wherever the bytes lie in memory", async () => {
  const text = fc.oneof(fc.lorem(), fc.string(), fc.string({ unit: "binary" }), fc.string({ unit: "grapheme" }));
  const texts = fc.array(fc.record({ description: text, body: text, tags: fc.array(text, { maxLength: 2 }) }));
  const property = fc.asyncProperty(texts, fc.nat(7), async (given, offset) => {
    const skills = given.map((skill, position) => ({ ...skill, id: `s${position}` }));
    const built = await buildIndex(skills);
    const index = new SearchIndex(Buffer.concat([Buffer.alloc(offset), built]).subarray(offset));
    expect(index.size).toBe(skills.length);
    skills.forEach(({ id, description, body, tags }, position) => {
      for (const word of [id, description, body, ...tags].flatMap(wordsIn)) {
        expect(impactIn(index.postings.at(index.numberOf(termOf(word))), position)).toBeGreaterThan(0);
      }
    });
  });
  await fc.assert(property, SEEDED);
});

test("the bytes are the same everywhere: when this digest changes, raise SEARCH_FORMAT", async () => {
  async function* streamed() {
    yield* team.skills;
  }
  expect([SEARCH_FORMAT, digestOf(await buildIndex(streamed()))]).toMatchInlineSnapshot(`
    [
      3,
      "sha256:f9c9aa37907c29c2ecc78603fe91bf918299b875442ad264de9f7dbd01534a7f",
    ]
  `);
});

test("a cut or changed index is refused", () => {
  const property = fc.property(fc.nat(bytes.length - 1), (at) => {
    expect(() => new SearchIndex(bytes.subarray(0, at))).toThrow(UserError);
    expect(() => new SearchIndex(bytes.with(at, bytes[at] ^ 1))).toThrow("The search index is damaged.");
  });
  fc.assert(property, SEEDED);
});

test("wrong numbers under a right checksum give an answer or a clear error", async () => {
  const changes = fc.array(fc.tuple(fc.integer({ min: 21, max: bytes.length / 4 - 1 }), fc.integer()), {
    minLength: 50,
  });
  const property = fc.asyncProperty(changes, async (changes) => {
    const numbers = new Uint32Array(bytes.slice().buffer);
    for (const [at, value] of changes) numbers[at] = value;
    numbers[0] = crc32(numbers.subarray(1));
    const catalog = new Catalog(team, async () => new SearchIndex(new Uint8Array(numbers.buffer)));
    const outcome = await searchCatalog(catalog, { query: "reveiw kubernetes tests" }).catch((error) => error);
    expect(outcome instanceof UserError || outcome.results.length === 1).toBe(true);
  });
  await fc.assert(property, SEEDED);
});

test("an index of other skills is refused", async () => {
  const catalog = new Catalog(catalogInMemory([{ id: "a" }]), () => team.searchIndex());
  await expect(searchCatalog(catalog, { query: "a" })).rejects.toThrow("damaged");
});

test("the largest bodies and queries work, and their last word counts", async () => {
  const units = ["x", "\u0301\u0316", "发票", "```\n", " "];
  const bodies = units.map((unit) => unit.repeat(limits.instructionsBytes / Buffer.byteLength(unit) - 10));
  const manyWords = Array.from({ length: 70_000 }, (_, n) => `w${n}`).join(" ");
  const skills = [...bodies, manyWords].map((body, n) => ({
    id: `s${n}`,
    description: `d${n}`,
    body: `${body} last${n}`,
  }));
  const catalog = catalogInMemory(skills);
  for (const [n, { id, body }] of skills.entries()) {
    const { results } = await searchCatalog(catalog, { queries: [body.slice(0, 10_000), `last${n}`] });
    expect(results.flatMap(({ hits }) => hits.map(({ skill }) => skill.id))).toContain(id);
  }
});
