import { distance } from "fastest-levenshtein";
import { UserError } from "../catalog/base/errors.ts";
import { oneLine } from "../catalog/base/text.ts";

const MAX_NAME = 60;

/** What models call an argument when they do not look at the schema. */
const ALIASES = new Map([
  ["name", "id"],
  ["skill", "id"],
  ["skill_id", "id"],
  ["skill_name", "id"],
  ["file", "path"],
  ["file_path", "path"],
  ["filename", "path"],
  ["q", "query"],
  ["task", "query"],
  ["keywords", "query"],
  ["search", "query"],
  ["max_results", "limit"],
  ["top_k", "limit"],
]);

/** Models expect these of a tool that reads or searches. To ignore one would answer another question than was asked. */
const UNSUPPORTED = new Set(
  `version ref release offset cursor line lines start_line end_line section path file file_path page limit filter
  filters topic sort dir dry_run force`.split(/\s+/),
);

/** The argument that a key plainly stands for: `Query` or `q` for `query`, and `skillId` for `id`. */
export function argumentMeantBy(key: string, names: readonly string[]): string | undefined {
  const name = snakeCase(key);
  return [name, ALIASES.get(name)].find((candidate) => candidate && names.includes(candidate));
}

/**
 * Hosts and gateways add arguments of their own to every call, such as `toolCallId`, and those are ignored. This throws
 * for one that a model must have meant something by. `missing` are the tool's arguments that the call lacks.
 */
export function checkUnknownArgument(key: string, names: readonly string[], missing: readonly string[]): void {
  if (key.startsWith("_")) return;
  const typed = snakeCase(key);
  const near = [
    ...names.filter((name) => isNear(typed, name)),
    ...missing.filter((name) => name !== "id" && typed.split("_").includes(name)),
  ];
  if (near.length === 0 && !UNSUPPORTED.has(typed)) return;
  const hint = near.length > 0 ? `Did you mean ${near[0]}?` : `The arguments are ${names.join(", ")}.`;
  throw new UserError(`There is no argument "${oneLine(key.slice(0, MAX_NAME))}".`, hint);
}

/** One letter added, dropped or changed, or the same letters in another order. Two in a long name. */
function isNear(typed: string, name: string): boolean {
  const sorted = (text: string) => [...text].sort().join("");
  return distance(typed, name) <= (name.length > 6 ? 2 : 1) || sorted(typed) === sorted(name);
}

function snakeCase(key: string): string {
  return key
    .slice(0, MAX_NAME)
    .replace(/(?<=[a-z])(?=[A-Z])|[\s-]+/g, "_")
    .toLowerCase();
}
