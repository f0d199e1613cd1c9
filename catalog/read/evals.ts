import type { Node } from "jsonc-parser";
import { formatBytes, limits } from "../../schema/limits.ts";
import { parseJsonTree } from "../base/json.ts";
import { type Position, positionAt, unixTextOf } from "../base/text.ts";

export interface EvalPrompt {
  text: string;
  /** False when the prompt is there to show what the skill must leave to others. */
  shouldFind: boolean;
  offset: number;
}

export interface Evals {
  prompts: EvalPrompt[];
  /** Why some or all of the file is not used. */
  problems: (Position & { reason: string })[];
}

const MAX_PROMPTS = 200;
const MAX_PROBLEMS = 10;
const PROMPT_KEYS = ["prompt", "query", "question", "input", "userprompt"];
const LIST_KEY = /eval|test|case|prompt|quer|trigger|positive|negative/i;
const EXPECTS_ANOTHER_SKILL = /\bshould (defer to|redirect to|not (trigger|activate))\b/i;

/** What `new` writes for the author to replace. A prompt that still reads so is no prompt. */
export const PLACEHOLDERS = {
  example: "Replace with a request that needs this skill, as a user would type it.",
  unrelated: "Replace with a similar request that this skill is not for.",
};

/** The prompts of an evals file that should find its skill. */
export function examplesIn(file: { bytes: Uint8Array } | undefined): string[] {
  const { prompts = [] } = file ? parseEvals(unixTextOf(file.bytes)) : {};
  return prompts.filter(({ shouldFind }) => shouldFind).map(({ text }) => text);
}

/** No standard covers this file, so every shape in common use is read. */
export function parseEvals(text: string): Evals {
  const problemAt = (offset: number, reason: string) => ({ ...positionAt(text, offset), reason });
  const unusable = (offset: number, reason: string) => ({ prompts: [], problems: [problemAt(offset, reason)] });
  if (text.length > limits.instructionsBytes) {
    return unusable(0, `it is past the limit of ${formatBytes(limits.instructionsBytes)}`);
  }
  const { root, error } = parseJsonTree(text, { allowTrailingComma: true });
  if (error) return unusable(error.offset, `it is not valid JSON (${error.name})`);
  if (!root) return unusable(0, "it is not valid JSON (nested too deeply)");

  const lists = listsIn(root);
  const cases = lists.flatMap(({ cases, shouldFind }) => cases.map((node) => readCase(node, shouldFind)));
  const prompts = cases
    .filter((read) => "text" in read)
    .filter(({ text }) => !Object.values(PLACEHOLDERS).includes(text));
  const skipped = cases.filter((read) => "reason" in read);
  if (lists.length === 0) return unusable(0, 'no case in it has a "prompt"');

  const excess = prompts[MAX_PROMPTS];
  if (excess) skipped.unshift({ offset: excess.offset, reason: `only the first ${MAX_PROMPTS} are used` });
  const problems = skipped.slice(0, MAX_PROBLEMS).map(({ offset, reason }) => problemAt(offset, reason));
  return { prompts: prompts.slice(0, MAX_PROMPTS), problems };
}

/** A list of cases, one case, or an object with lists under `evals`, `tests`, `should_not_trigger` and the like. */
function listsIn(root: Node): { cases: Node[]; shouldFind: boolean }[] {
  if (root.type === "array") return [{ cases: root.children ?? [], shouldFind: true }];
  if (root.type !== "object") return [];
  if (promptOf(root)) return [{ cases: [root], shouldFind: true }];
  return (root.children ?? []).flatMap(({ children: [key, value] = [] }) => {
    const name = String(key?.value);
    const cases = value?.children ?? [];
    const holdsCases = LIST_KEY.test(name) || cases.some((node) => node.type === "object" && promptOf(node));
    if (value?.type !== "array" || !holdsCases) return [];
    return { cases, shouldFind: !/not?[_-]?trigger|negative/i.test(name) };
  });
}

/** A case's prompt, or why the case is skipped. */
function readCase(node: Node, listShouldFind: boolean): EvalPrompt | { offset: number; reason: string } {
  const prompt = promptOf(node);
  if (!prompt) return { offset: node.offset, reason: 'this case has no text under "prompt"' };
  const stated = fieldOf(node, "shouldtrigger");
  if (stated && !/^(true|false)$/i.test(String(stated.value))) {
    return { offset: stated.offset, reason: '"should_trigger" is neither true nor false' };
  }
  const implied = listShouldFind && !EXPECTS_ANOTHER_SKILL.test(String(fieldOf(node, "expectedoutput")?.value));
  const text = String(prompt.value).slice(0, limits.queryBytes / 4);
  return { text, shouldFind: stated ? /true/i.test(String(stated.value)) : implied, offset: prompt.offset };
}

function promptOf(node: Node): Node | undefined {
  const candidates = [node, ...PROMPT_KEYS.map((key) => fieldOf(node, key))];
  return candidates.find((found) => found?.type === "string" && found.value.trim());
}

/** `should_trigger`, `shouldTrigger` and `Should-Trigger` are one key. */
function fieldOf(node: Node, key: string): Node | undefined {
  const properties = node.type === "object" ? node.children : undefined;
  const isWanted = (name: unknown) => String(name).toLowerCase().replace(/[_-]/g, "") === key;
  return properties?.find(({ children }) => isWanted(children?.[0]?.value))?.children?.[1];
}
