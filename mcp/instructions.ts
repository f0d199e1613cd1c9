import { counted } from "../catalog/base/text.ts";
import type { Catalog } from "../catalog/model/catalog.ts";
import { coverageOf } from "./replies/overview.ts";

/** Hosts leave a skills server unused unless they are told plainly when to call it, and what it covers. */
export async function serverInstructions(catalog: Catalog): Promise<string> {
  const orders = [
    `This server holds ${counted(catalog.skills.length, "skill")}: the user's own instructions for how tasks are done.`,
    "Before you start any task, call search_skills with the task in a sentence, even if you already know how.",
    "For several needs, pass queries.",
    "If a hit fits, call load_skill and follow it; read its files with read_skill_file.",
    "Search again when the task changes.",
  ];
  return `${orders.join(" ")}\n${await coverageOf(catalog)}`.trim();
}
