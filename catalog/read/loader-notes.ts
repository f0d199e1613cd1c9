// What an agent's own loader would have filled in, run or applied. The text itself stays as its author wrote it.
import { LOAD_COMMANDS } from "../model/load-commands.ts";
import { splitDocument } from "./frontmatter/delimiters.ts";

const SKILL_FOLDER = /\$\{?[A-Z_]{0,20}SKILL_(?:DIR|ROOT|PATH)\b\}?|\{baseDir\}/;
/** Not a price, such as $1.50 or $0/month. */
const POSITION = /(?<![\\\w])\$[01](?![\w%/+–-]|[.,]\d)/;
const CODE_BLOCK = /^ *```.*?^ *```/gms;
const MAX_NAMES = 8;

const UNAPPLIED_KEYS: [RegExp, string][] = [
  [/^["']?hooks["']?:/m, "hooks"],
  [/^["']?allowed-tools["']?:/m, "allowed-tools (the usual permissions hold)"],
  [/^["']?context["']?: *["']?fork/m, "context: fork (use a subagent if you can)"],
  [/^["']?model["']?: *(?!["']?inherit)\S/m, "model"],
];

/** The variable for the skill's own folder, as the instructions first spell it. */
export const folderVariableIn = (instructions: string) => SKILL_FOLDER.exec(instructions)?.[0];

export function loaderNotes(instructions: string): string[] {
  const { block, body } = splitDocument(instructions);
  const keys = block?.text ?? "";
  const unapplied = UNAPPLIED_KEYS.flatMap(([pattern, name]) => (pattern.test(keys) ? name : []));
  const unset = ["CLAUDE_PLUGIN_DATA", "CLAUDE_SESSION_ID", "CLAUDE_EFFORT"].filter((name) => body.includes(name));
  return [
    argumentsNote(keys, body),
    body.includes("CLAUDE_PROJECT_DIR") && "$CLAUDE_PROJECT_DIR stands for the top of the user's project.",
    unset.length > 0 && `Not filled in: ${unset.join(", ")}.`,
    LOAD_COMMANDS.some((pattern) => body.search(pattern) >= 0) &&
      "Not run: the commands marked with !. Run each yourself if you need its output.",
    unapplied.length > 0 && `Not applied: ${unapplied.join(", ")}.`,
  ].filter((note) => typeof note === "string");
}

function argumentsNote(keys: string, body: string): string | undefined {
  const [, listed = ""] = /^["']?arguments["']?:(.*(?:\n[ -].*)*)/m.exec(keys) ?? [];
  const names = listed.includes(":") ? [] : (listed.replace(/#.*/g, "").match(/\w[\w-]{0,30}/g) ?? []);
  // In a script, $1 is usually the script's own argument.
  const text = /^["']?argument(s|-hint)["']?:/m.test(keys) ? body : body.replace(CODE_BLOCK, "");
  const meanings = [
    body.includes("$ARGUMENTS") && "$ARGUMENTS is all of them",
    body.includes("$ARGUMENTS[") && "$ARGUMENTS[0] is the first",
    POSITION.test(text) && "as an argument, $0 is the first and $1 the second",
    ...names.slice(0, MAX_NAMES).map((name, at) => body.includes(`$${name}`) && `$${name} is number ${at + 1}`),
  ].filter(Boolean);
  if (meanings.length === 0) return undefined;
  return `Its arguments are the words that the user gave after its name, or else their request: ${meanings.join("; ")}.`;
}
