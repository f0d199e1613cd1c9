import fc from "fast-check";
import { expect, test } from "vitest";
import { buildIndex } from "./build-index.ts";
import { TokenCache } from "./token-cache.ts";

const word = fc.constantFrom("tide", "tides", "Tidal", "rope", "ropes", "the", "C++", "翻译文档", "größe", "\n```\n");
const text = fc.array(word, { maxLength: 8 }).map((words) => words.join(" "));
const skill = fc.record({ description: text, body: text, tags: fc.array(word, { maxLength: 2 }) });

test("the cache changes no answer: after any edits, the index has the bytes of one that is built afresh", async () => {
  const edits = fc.array(fc.tuple(fc.nat(5), fc.option(skill)), { maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(fc.array(skill, { maxLength: 6 }), edits, async (skills, edits) => {
      let previousKeys = [];
      for (const [index, edited] of [[6, null], ...edits]) {
        skills[index] = edited;
        const documents = skills.flatMap((each, number) => (each ? { id: `skill-${number}`, ...each } : []));
        const keyed = documents.map((document) => ({ ...document, key: JSON.stringify(document) }));
        const cache = new TokenCache("catalog");
        expect(previousKeys.filter((key) => !cache.has(key))).toEqual([]);
        const withoutBodies = keyed.map((document) => (cache.has(document.key) ? { ...document, body: "" } : document));
        expect(Buffer.compare(await buildIndex(withoutBodies, cache), await buildIndex(documents))).toBe(0);
        previousKeys = keyed.map(({ key }) => key);
      }
    }),
    { numRuns: 40 },
  );
});
