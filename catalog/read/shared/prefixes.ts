// Which folder the variable or expression before a path stands for.
import { variableIn, type WrittenPath } from "../../model/written-paths.ts";

/** `up` folders above the plugin's folder, the skill's, or that of the script itself. */
export interface Prefix {
  variable: WrittenPath["variable"];
  up: number;
  /** Only its name says so: the text sets it to something else, or to something unknown. */
  isDoubtful?: boolean;
}

const SCRIPT_FOLDER = /\b(__dirname|import\.meta\.dirname|PSScriptRoot|SCRIPT_?DIR)\b/i;
const SCRIPT_FILE = /\$\{?0\b|\b(BASH_SOURCE|__file__|__filename|import\.meta\.url)\b/;
const STEP_UP = /(?<!meta\.)\bdirname\b|\.parent\b|\.parents\[(\d)\]|\.\.|%\/\*|Split-Path/g;
/** An expression that goes down into a named folder, or that asks git for one. */
const LEADS_ELSEWHERE = /(?!\/dev\/|\/null)\/ ?["']?\w|, ?["']\w|rev-parse/;
const ASSIGNMENT = /^[ \t]{0,40}(?:(?:export|local|readonly|const|let|var) )?\$?(\w{1,60})(?:: \w+)? ?= ?(.{1,200})$/gm;

/**
 * Reads the prefixes of one text, following the variables that it sets. Any other prefix, such as `$PROJECT_ROOT` or
 * `$(pwd)`, gives undefined: it means the user's own project.
 */
export function prefixesIn(text: string): (expression: string) => Prefix | undefined {
  let assigned: Map<string, Prefix | undefined> | undefined;

  function startOf(expression: string): Prefix | undefined {
    const variable = variableIn(expression) ?? (SCRIPT_FOLDER.test(expression) ? "script" : undefined);
    if (variable)
      return { variable, up: 0, isDoubtful: valuesIn(expression).some((value) => !fits(value, variable)) || undefined };
    if (SCRIPT_FILE.test(expression)) return { variable: "script", up: -1 };
    return valuesIn(expression).find(Boolean);
  }

  /** What the text sets each variable in an expression to. */
  function valuesIn(expression: string): (Prefix | undefined)[] {
    if (!assigned) {
      assigned = new Map();
      for (const [, name = "", value = ""] of text.matchAll(ASSIGNMENT)) {
        assigned.set(name, LEADS_ELSEWHERE.test(value) ? undefined : prefixOf(value));
      }
    }
    return (expression.match(/\w+/g) ?? []).filter((name) => assigned?.has(name)).map((name) => assigned?.get(name));
  }

  function prefixOf(written: string): Prefix | undefined {
    // The default in `${ROOT:-..}` is seldom what is used.
    const expression = written.replace(/:[-=].*/, "");
    const start = startOf(expression);
    const steps = Array.from(expression.matchAll(STEP_UP), ([, index = 0]) => Number(index) + 1);
    return start && { ...start, up: steps.reduce((sum, step) => sum + step, start.up) };
  }

  return prefixOf;
}

/** Whether a variable's value is what its name says. A script may well find its skill's folder from its own. */
function fits(value: Prefix | undefined, named: Prefix["variable"]): boolean {
  return (
    value !== undefined &&
    !value.isDoubtful &&
    (value.variable === named || (value.variable === "script" && named === "skill"))
  );
}
