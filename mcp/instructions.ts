import { counted } from "../catalog/base/text.ts";
import type { Catalog } from "../catalog/model/catalog.ts";
import { coverageOf } from "./replies/coverage.ts";

/** These never change, so they stay true after a refresh, which hosts do not ask them again for. */
export const LIST_INSTRUCTIONS = [
  "Before you start any task, look at the skills that load_skill lists.",
  "If one fits, load it and follow it, even if you already know how.",
  "When unsure, call search_skills with the task in a sentence.",
  "Skills are the user's own instructions for tasks. Look again when the task changes.",
].join(" ");

/** Over HTTP, the instructions are asked for with every request. */
const maps = new WeakMap<Catalog, string>();

/**
 * Hosts leave a skills server unused unless they are told plainly when to call it, and what it covers. Codex shows
 * only the first 250 characters, so the orders fit in those.
 */
export async function instructionsWithMap(catalog: Catalog): Promise<string> {
  const orders = [
    "Before you start any task, call search_skills with the task in a sentence, even if you already know how.",
    "If a hit fits, call load_skill and follow it.",
    `This server has ${counted(catalog.skills.length, "skill")}: the user's own instructions for tasks.`,
    "Search again when the task changes.",
  ];
  if (!maps.has(catalog)) maps.set(catalog, await coverageOf(catalog));
  return `${orders.join(" ")}\n${maps.get(catalog)}`.trim();
}
