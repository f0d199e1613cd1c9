import { pack } from "../search-index/format.ts";
import { Lists, Strings, TopK } from "../search-index/lists.ts";
import { IMPACT_BITS } from "../search-index/postings.ts";
import { rarityOf } from "../search-index/search-index.ts";
import { type Analysis, Analyzer, type IndexedSkill } from "./analyze.ts";
import { areAlike, groupCopies } from "./duplicates.ts";
import { indexExamples } from "./examples.ts";
import { isCorrectable, letterSetOf } from "./spelling.ts";
import type { TokenCache } from "./token-cache.ts";
import { findTopics } from "./topics/find.ts";
import type { SkillFields } from "./topics/members.ts";
import { Vocabulary } from "./vocabulary.ts";

export type { IndexedSkill };

const KEY_TERMS = 20;

/** A skill whose `key` the cache has needs no body. */
type Document = IndexedSkill & { key?: string };

/** The index of skills that come in order of id. The same skills always give the same bytes. */
export async function buildIndex(
  documents: AsyncIterable<Document> | Iterable<Document>,
  cache?: TokenCache,
): Promise<Uint8Array> {
  const vocabulary = new Vocabulary();
  const analyzer = new Analyzer(vocabulary);
  const skills: Analysis[] = [];
  const fields: SkillFields[] = [];
  const examples: (readonly string[])[] = [];
  for await (const document of documents) {
    const { id, description, tags, category, key } = document;
    const tokenize = () => analyzer.tokenize(document);
    skills.push(analyzer.analyze(cache && key ? cache.get(key, vocabulary, tokenize) : tokenize()));
    fields.push({ id, description, tags, category });
    examples.push(document.examples ?? []);
  }
  cache?.save(vocabulary);

  const { terms } = vocabulary;
  const counts = countSkillsWith(terms.length, skills);
  // A single character is never a key term. A term that only this skill has can be one: it shows that no other is alike.
  const rarities = Float32Array.from(counts, (count, term) =>
    terms[term]?.length !== 1 ? rarityOf(count, skills.length) : 0,
  );
  const keyTerms = skills.map((skill) => keyTermsOf(skill, rarities));
  const sequences = skills.map(({ sequence }) => sequence);
  const spellings = vocabulary.words.filter(isCorrectable);
  const groups = groupCopies(
    skills.map(({ description }) => description),
    (first, second) => areAlike(skills[first]?.body, skills[second]?.body),
  );
  const topics = findTopics(fields, { vocabulary, counts, keyTerms });
  const members = topics.map(({ skillNumbers }) => skillNumbers);

  // In the order of the fields of `SearchIndex`.
  return pack([
    Strings.of(terms),
    Uint32Array.from(vocabulary.inOrder()),
    invert(skills, counts),
    Lists.of(Uint16Array, sequences),
    Lists.of(Uint32Array, keyTerms),
    Strings.of(spellings),
    Uint32Array.from(spellings, letterSetOf),
    Lists.of(Uint32Array, groups),
    numberGroups(groups, skills.length),
    Strings.of(topics.map(({ label }) => label)),
    Lists.of(Uint32Array, members),
    ...indexExamples(examples),
  ]);
}

function countSkillsWith(termCount: number, skills: readonly Analysis[]): Uint32Array {
  const counts = new Uint32Array(termCount);
  for (const { terms } of skills) {
    for (const term of terms) counts[term] = (counts[term] ?? 0) + 1;
  }
  return counts;
}

function invert(skills: readonly Analysis[], counts: Uint32Array): Lists<Uint32Array> {
  let total = 0;
  // Each entry starts as the offset of its term's list, and is the list's end once the list is filled.
  const postingEnds = counts.map((count) => {
    total += count;
    return total - count;
  });
  const postings = new Uint32Array(total);
  skills.forEach(({ terms, impacts }, skillNumber) => {
    for (let at = 0; at < terms.length; at++) {
      const term = terms[at] ?? 0;
      const next = postingEnds[term] ?? 0;
      postings[next] = (skillNumber << IMPACT_BITS) | (impacts[at] ?? 0);
      postingEnds[term] = next + 1;
    }
  });
  return new Lists(postings, postingEnds);
}

function keyTermsOf({ terms, impacts }: Analysis, rarities: Float32Array): number[] {
  const best = new TopK(KEY_TERMS);
  for (let at = 0; at < terms.length; at++) {
    const term = terms[at] ?? 0;
    const impact = impacts[at] ?? 0;
    best.offer(term, impact * impact * (rarities[term] ?? 0));
  }
  return best.items;
}

function numberGroups(groups: readonly number[][], size: number): Uint32Array {
  const numbers = new Uint32Array(size);
  groups.forEach((group, number) => {
    for (const skillNumber of group) numbers[skillNumber] = number + 1;
  });
  return numbers;
}
