import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { formatBytes, limits } from "../../../schema/limits.ts";
import type { Skill, SkillFile } from "../../../schema/manifest.ts";
import { type Position, positionAt } from "../../base/text.ts";

export interface EvalPrompt {
  text: string;
  /** False when the prompt is there to show what the skill must leave to others. */
  shouldFind: boolean;
  offset: number;
}

export interface Evals {
  prompts: EvalPrompt[];
  /** Why some or all of the file is not used. */
  problem?: Position & { reason: string };
}

const MAX_PROMPTS = 200;
const PROMPT_KEYS = ["prompt", "query", "question", "input"];
const EXPECTS_ANOTHER_SKILL = /\bshould (defer to|redirect to|not (trigger|activate))\b/i;

export function evalsFileOf({ files }: Skill): SkillFile | undefined {
  const at = (wanted: string) => files.find(({ path }) => path.toLowerCase() === wanted);
  return at("evals/evals.json") ?? at("evals.json");
}

/** No standard covers this file, so every shape in common use is read. */
export function parseEvals(text: string): Evals {
  const problemAt = (offset: number, reason: string) => ({ ...positionAt(text, offset), reason });
  if (text.length > limits.instructionsBytes) {
    return { prompts: [], problem: problemAt(0, `it is past the limit of ${formatBytes(limits.instructionsBytes)}`) };
  }
  const { root, error } = parseJson(text);
  if (error) return { prompts: [], problem: problemAt(error.offset, `it is not valid JSON (${error.name})`) };

  const lists = listsIn(root);
  const prompts = lists.flatMap(({ cases, shouldFind }) => cases.flatMap((node) => promptOf(node, shouldFind) ?? []));
  const excess = prompts[MAX_PROMPTS];
  if (excess) {
    const problem = problemAt(excess.offset, `only the first ${MAX_PROMPTS} are used`);
    return { prompts: prompts.slice(0, MAX_PROMPTS), problem };
  }
  const isBlank = lists.length > 0 && lists.every(({ cases }) => cases.length === 0);
  return prompts.length > 0 || isBlank
    ? { prompts }
    : { prompts, problem: problemAt(0, 'no case in it has a "prompt"') };
}

function parseJson(text: string): { root?: Node; error?: { offset: number; name: string } } {
  const errors: ParseError[] = [];
  try {
    const root = parseTree(text, errors, { allowTrailingComma: true });
    const [first] = errors;
    return { root, error: first && { offset: first.offset, name: printParseErrorCode(first.error) } };
  } catch {
    return { error: { offset: 0, name: "nested too deeply" } };
  }
}

/** A list of cases, one case, or an object with lists under `evals`, `tests`, `should_not_trigger` and the like. */
function listsIn(root: Node | undefined): { cases: Node[]; shouldFind: boolean }[] {
  if (root?.type === "array") return [{ cases: root.children ?? [], shouldFind: true }];
  if (root?.type !== "object") return [];
  if (promptOf(root, true)) return [{ cases: [root], shouldFind: true }];
  return (root.children ?? []).flatMap(({ children: [key, value] = [] }) => {
    const name = String(key?.value);
    if (value?.type !== "array" || !/eval|test|case|prompt|quer|trigger|positive|negative/i.test(name)) return [];
    return { cases: value.children ?? [], shouldFind: !/not?[_-]?trigger|negative/i.test(name) };
  });
}

function promptOf(node: Node, listShouldFind: boolean): EvalPrompt | undefined {
  const field = (key: string) => findNodeAtLocation(node, [key]);
  const prompt = [node, ...PROMPT_KEYS.map(field)].find((found) => found?.type === "string" && found.value.trim());
  if (!prompt) return undefined;
  const stated: unknown = (field("should_trigger") ?? field("shouldTrigger"))?.value;
  const implied = listShouldFind && !EXPECTS_ANOTHER_SKILL.test(String(field("expected_output")?.value));
  const text = String(prompt.value).slice(0, limits.queryBytes / 4);
  return { text, shouldFind: stated === undefined ? implied : String(stated) !== "false", offset: prompt.offset };
}
