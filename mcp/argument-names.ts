import { distance } from "fastest-levenshtein";
import { UserError } from "../catalog/base/errors.ts";
import { oneLine } from "../catalog/base/text.ts";

const MAX_NAME = 60;

/** What models call an argument when they do not look at the schema. */
const ALIASES: Record<string, string[]> = {
  id: ["name", "skill", "skill_id", "skill_name"],
  path: ["file", "file_path", "file_name", "filename"],
  query: ["q", "task", "keyword", "keywords", "search", "search_term", "term"],
  // A gateway may add the user's own message under these names, and a query would be logged.
  prompt: ["user_prompt", "text", "input"],
  limit: ["max_results", "top_k"],
  task: ["id", "skill", "query", "prompt", "text", "input"],
};

/** Models expect these of a tool that reads or searches. To ignore one would answer another question than was asked. */
const UNSUPPORTED = new Set(
  `version ref release offset cursor line lines start_line end_line section path file file_path file_name filename page
  limit filter filters topic sort dir dry_run force`.split(/\s+/),
);

/** Hosts have their own `session_id` and `system_prompt`. */
const OFTEN_A_PART = ["id", "prompt", "session"];

/** The argument that a key plainly stands for: `Query` or `q` for `query`, and `skillId` for `id`. */
export function argumentMeantBy(key: string, names: readonly string[]): string | undefined {
  const name = snakeCase(key);
  return names.includes(name) ? name : names.find((each) => ALIASES[each]?.includes(name));
}

/**
 * Hosts and gateways add arguments of their own to every call, such as `toolCallId`, and those are ignored. This throws
 * for one that a model must have meant something by. `missing` are the tool's arguments that the call lacks.
 */
export function checkUnknownArgument(key: string, names: readonly string[], missing: readonly string[]): void {
  if (key.startsWith("_")) return;
  const typed = snakeCase(key);
  const near = [
    ...names.filter((name) => isPluralOf(typed, name)),
    // Too much is one letter from "id", such as a gateway's "uid" or "ip". Nobody means "session" by "version".
    ...names.filter((name) => isNear(typed, name) && name !== "session" && (name !== "id" || missing.includes(name))),
    ...missing.filter((name) => !OFTEN_A_PART.includes(name) && typed.split("_").includes(name)),
  ];
  if (near.length === 0 && !UNSUPPORTED.has(typed.replace(/^skill_/, ""))) return;
  const hint = near.length > 0 ? `Did you mean ${near[0]}?` : `The arguments are ${names.join(", ")}.`;
  throw new UserError(`There is no argument "${oneLine(key.slice(0, MAX_NAME))}".`, hint);
}

const isPluralOf = (typed: string, name: string) => typed === `${name.replace(/y$/, "ie")}s`;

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
