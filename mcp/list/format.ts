export type Entry = readonly [id: string, description: string];

/** In a trial, a model chose as well from this much of each description as from all of it. */
export const MAX_DESCRIPTION = 200;

const LOAD_ORDER = "Before you start a task, load the skill below that fits it, even if you already know how.";

/** With `subjects`, the list says that the catalog has more skills than it names. */
export function listText(described: readonly Entry[], named: readonly string[], subjects?: readonly string[]): string {
  const lines = [
    described.length + named.length > 0 && `${LOAD_ORDER} When unsure, call search_skills.`,
    ...described.map(([id, description]) => `- ${id}: ${description}`),
    // A space costs no token of its own, and a comma does.
    named.length > 0 && `${described.length > 0 ? "More skills" : "Skills"}: ${named.join(" ")}`,
    subjects && "Most skills are not listed here. Before you start a task, call search_skills to find one that fits.",
    subjects?.length && `Their subjects include: ${subjects.join(", ")}.`,
  ];
  return lines.filter(Boolean).join("\n");
}
