// The list of skills that rides in the tool definitions, so that the model can choose a skill without a search.
import { excerpt } from "../../catalog/base/text.ts";
import { cached } from "../../catalog/cache/cached.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { subjectsOf } from "../../catalog/search/topics/subjects.ts";
import type { Skill } from "../../schema/manifest.ts";
import { type Entry, listText, MAX_DESCRIPTION } from "./format.ts";
import { offeredSkills, prominentSkills } from "./order.ts";

/** The list, in at most `tokens`. It leaves out the `known` ids, which the agent already shows its model. */
export async function skillList(catalog: Catalog, tokens: number, known: ReadonlySet<string>): Promise<string> {
  const isNew = ({ id }: Skill) => !known.has(id);
  const skills = offeredSkills(catalog).filter(isNew);
  // Each word of an id takes a token at least, and a token is a byte at least.
  if (skills.reduce((words, { id }) => words + (id.match(/[a-z]+|\d+/g)?.length ?? 0), 0) <= tokens) {
    const entries = skills.map(entryOf);
    const fullest = listText(entries, []);
    const text = Buffer.byteLength(fullest) <= tokens ? fullest : await cached(wholeList, { entries, tokens });
    if (text !== null) return text;
  }
  const prominent = prominentSkills(catalog).filter(isNew).map(entryOf);
  const subjects = await subjectsOf(catalog, skills);
  const fullest = listText(prominent, [], subjects);
  return Buffer.byteLength(fullest) <= tokens / 2 ? fullest : cached(partialList, { prominent, subjects, tokens });
}

// The tokenizer takes 0.2 s to load, which is why these are cached.

async function wholeList({ entries, tokens }: { entries: Entry[]; tokens: number }): Promise<string | null> {
  return (await import("./fit.ts")).fitAll(entries, tokens) ?? null;
}

async function partialList(input: { prominent: Entry[]; subjects: string[]; tokens: number }): Promise<string> {
  return (await import("./fit.ts")).fitSome(input.prominent, input.subjects, input.tokens);
}

/** All that the list can say of a catalog's skills. While this stays the same, agents need not ask for it again. */
export const listEntries = (catalog: Catalog): Entry[] => offeredSkills(catalog).map(entryOf);

const entryOf = ({ id, description }: Skill): Entry => [id, excerpt(description, MAX_DESCRIPTION)];
