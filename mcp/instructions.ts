import { counted } from "../catalog/base/text.ts";
import type { Catalog } from "../catalog/model/catalog.ts";
import { coverageOf } from "./replies/coverage.ts";

/**
 * Hosts leave a skills server unused unless they are told plainly when to call it, and what it covers. Codex shows
 * only the first 250 characters, so the orders fit in those.
 */
export async function serverInstructions(catalog: Catalog): Promise<string> {
  const orders = [
    "Before you start any task, call search_skills with the task in a sentence, even if you already know how.",
    "If a hit fits, call load_skill and follow it.",
    `This server has ${counted(catalog.skills.length, "skill")}: the user's own instructions for tasks.`,
    "Search again when the task changes.",
  ];
  return `${orders.join(" ")}\n${await coverageOf(catalog)}`.trim();
}
