// How a skill restricts an agent. Only the agent's own loader enforces any of it.

import type { Skill } from "../../../schema/manifest.ts";
import { nonEmpty } from "../../base/collections.ts";
import { parseLeniently } from "../yaml/lenient.ts";
import type { SkillDocument } from "./parse.ts";

export type Restrictions = Pick<Skill, "guards" | "manualOnly">;

/** The events at which Claude Code lets a hook of any type stop what is about to happen. */
const BLOCKING_EVENTS = (
  "PreToolUse PermissionRequest PostToolBatch UserPromptSubmit UserPromptExpansion Stop SubagentStop TeammateIdle " +
  "TaskCreated TaskCompleted ConfigChange PreCompact PreModelSwitch Elicitation ElicitationResult WorktreeCreate WorktreeRemove"
).split(" ");

/** `codexSettings` is the text of the skill's agents/openai.yaml. */
export function restrictionsIn({ frontmatter, block }: SkillDocument, codexSettings = ""): Restrictions {
  const keys = frontmatter?.data ?? keysOfBrokenYaml(block?.text ?? "");
  const hooks = valuesAt(keys, "hooks");
  const guards = [
    ...BLOCKING_EVENTS.filter((event) => hooks.some((each) => waitsAt(each, event))).map((event) => `${event} hook`),
    ...(valuesAt(keys, "disallowed-tools").flat().some(isFilled) ? ["disallowed-tools"] : []),
  ];
  const codex = /implicit/i.test(codexSettings) ? parseLeniently(codexSettings).yaml?.data : undefined;
  const implicit = valuesAt(codex, "policy").flatMap((policy) => valuesAt(policy, "allow_implicit_invocation"));
  const isManual =
    valuesAt(keys, "disable-model-invocation").some((value) => /^(true|yes|on|1)\b/i.test(String(value).trim())) ||
    implicit.some((value) => /^(false|no|off|0)$/i.test(String(value)));
  return { guards: nonEmpty(guards), manualOnly: isManual || undefined };
}

/** Each top-level key with the text below it. An author's slip must not switch a guard off. */
function keysOfBrokenYaml(text: string): Record<string, string> {
  const entries = text.matchAll(/^["']?([\w-]+)["']? *:(.*(?:\n[\s#-].*)*)/gm);
  return Object.fromEntries(Array.from(entries, ([, key, value]) => [key, value]));
}

/** The values of a key in any letter case, with or without hyphens, and through YAML's merge key. */
function valuesAt(mapping: unknown, key: string): unknown[] {
  if (Array.isArray(mapping)) return mapping.flatMap((item) => valuesAt(item, key));
  return Object.entries(isObject(mapping) ? mapping : {}).flatMap(([written, value]) =>
    written === "<<" ? valuesAt(value, key) : fold(written) === fold(key) ? [value] : [],
  );
}

/** Whether the agent waits for one of these hooks at this event. Hooks that are only text are searched for its name. */
function waitsAt(hooks: unknown, event: string): boolean {
  if (typeof hooks === "string") return new RegExp(`\\b${event}\\b`, "i").test(hooks);
  return valuesAt(hooks, event).some(isAwaited) || valuesAt(hooks, "hooks").some((inner) => waitsAt(inner, event));
}

/** A command that runs in the background cannot block. */
function isAwaited(handler: unknown): boolean {
  if (Array.isArray(handler)) return handler.some(isAwaited);
  if (!isObject(handler)) return isFilled(handler);
  if (handler.hooks !== undefined) return isAwaited(handler.hooks);
  return (handler.type ?? "command") !== "command" || (handler.async !== true && handler.asyncRewake !== true);
}

const fold = (key: string) => key.toLowerCase().replace(/[-_ ]/g, "");
const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
const isFilled = (value: unknown) => Boolean(value) && /\S/.test(String(value));
