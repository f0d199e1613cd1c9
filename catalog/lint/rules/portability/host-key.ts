import { isObject } from "../../../base/collections.ts";
import { withKeys } from "../../../read/lint-rules/examples.ts";
import { frontmatterOf, positionOfKey } from "../../frontmatter/keys.ts";
import { kindOf } from "../../frontmatter/schema-errors.ts";
import { quote } from "../../quote.ts";
import { defineRule } from "../../rule.ts";

const isString = (value: unknown): boolean => typeof value === "string";

const STRING = { fits: isString, wanted: "a string", hint: "Put the value in double quotes." };
const BOOLEAN = { ...oneOf(true, false), hint: "Write true or false, without quotes." };
const STRINGS = {
  fits: (value: unknown) => [value].flat().every(isString),
  wanted: "a string or a list of strings",
  hint: "Give one string, or a dash and a string on each line.",
};
const MAPPING = { fits: isObject, wanted: "a mapping", hint: "Follow the key with indented lines of key: value." };

const CLAUDE = "Claude Code";

/** The frontmatter keys that particular agents read: who reads each, and what it must be. */
export const HOST_KEYS = new Map([
  ["when_to_use", { hosts: CLAUDE, ...STRING }],
  ["argument-hint", { hosts: "Claude Code and Copilot", ...STRING }],
  ["model", { hosts: CLAUDE, ...STRING }],
  ["agent", { hosts: CLAUDE, ...STRING }],
  ["disable-model-invocation", { hosts: "Claude Code, Copilot, Cursor and CodeBuddy", ...BOOLEAN }],
  ["user-invocable", { hosts: "Claude Code, Copilot and CodeBuddy", ...BOOLEAN }],
  ["background", { hosts: CLAUDE, ...BOOLEAN }],
  ["arguments", { hosts: CLAUDE, ...STRINGS }],
  ["disallowed-tools", { hosts: CLAUDE, ...STRINGS }],
  ["paths", { hosts: "Claude Code and Cursor", ...STRINGS }],
  ["effort", { hosts: CLAUDE, ...oneOf("low", "medium", "high", "xhigh", "max") }],
  ["context", { hosts: "Claude Code and Copilot", ...oneOf("fork", "inline", "inherit") }],
  ["shell", { hosts: CLAUDE, ...oneOf("bash", "powershell") }],
  ["hooks", { hosts: CLAUDE, ...MAPPING }],
  ["icon", { hosts: "Cursor", ...STRING }],
  ["color", { hosts: "Cursor", ...STRING }],
]);

export const hostKey = defineRule("skill", {
  id: "portability/host-key",
  severity: "warning",
  summary: "A key that a particular agent reads has a value that it does not expect.",
  explanation:
    "The agent ignores the value or refuses the skill. The keys are " +
    `${[...HOST_KEYS.keys()].map((key) => `\`${key}\``).join(", ")}. Other unknown keys pass.`,
  examples: () => ({
    fires: [withKeys('disable-model-invocation: "yes"'), withKeys("argument-hint: [port]"), withKeys("effort: huge")],
    passes: [withKeys('argument-hint: "[port]"', "user-invocable: false", "paths: [a, b]", "tier: [2]", "model:")],
  }),
  *check(skill) {
    const yaml = frontmatterOf(skill);
    if (!yaml) return;
    for (const [key, value] of Object.entries(yaml.data)) {
      const known = HOST_KEYS.get(key);
      if (!known || value === null || known.fits(value)) continue;
      const { hosts, wanted, hint } = known;
      const found = typeof value === "string" ? quote(value) : kindOf(value);
      const message = `For ${hosts}, "${key}" must be ${wanted}, but it is ${found}.`;
      yield { ...positionOfKey(skill.entry, yaml, [key]), message, hint, cause: message };
    }
  },
});

function oneOf(...choices: unknown[]) {
  const hint = "Use a value that the agent knows, or remove the key.";
  return { fits: (value: unknown) => choices.includes(value), wanted: choices.join(" or "), hint };
}
