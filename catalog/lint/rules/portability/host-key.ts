import { withKeys } from "../../../read/lint-rules/examples.ts";
import { frontmatterOf, HOST_KEYS, positionOfKey } from "../../frontmatter/keys.ts";
import { kindOf } from "../../frontmatter/schema-errors.ts";
import { quote } from "../../quote.ts";
import { defineRule } from "../../rule.ts";

const isString = (value: unknown) => typeof value === "string";

const KINDS = {
  string: { fits: isString, wanted: "a string", hint: "Put the value in double quotes." },
  boolean: {
    fits: (value: unknown) => typeof value === "boolean",
    wanted: "true or false",
    hint: "Write true or false, without quotes.",
  },
  "string or list": {
    fits: (value: unknown) => [value].flat().every(isString),
    wanted: "a string or a list of strings",
    hint: "Give one string, or a dash and a string on each line.",
  },
  mapping: {
    fits: (value: unknown) => typeof value === "object" && !Array.isArray(value),
    wanted: "a mapping",
    hint: "Follow the key with indented lines of key: value.",
  },
};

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
      if (!known || value === null) continue;
      const { fits, wanted, hint } = typeof known.kind === "string" ? KINDS[known.kind] : oneOf(known.kind);
      if (fits(value)) continue;
      const found = typeof value === "string" ? quote(value) : kindOf(value);
      const message = `For ${known.hosts}, "${key}" must be ${wanted}, but it is ${found}.`;
      yield { ...positionOfKey(skill.entry, yaml, [key]), message, hint, cause: message };
    }
  },
});

function oneOf(choices: readonly unknown[]) {
  const hint = "Use a value that the agent knows, or remove the key.";
  return { fits: (value: unknown) => choices.includes(value), wanted: choices.join(" or "), hint };
}
