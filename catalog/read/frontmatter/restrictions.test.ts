import { expect, test } from "vitest";
import { parseDocument } from "./parse.ts";
import { restrictionsIn } from "./restrictions.ts";

const read = (keys, codex) => restrictionsIn(parseDocument(`---\nname: a\n${keys}\n---\nDo it.\n`), codex);
const hook = (event, handler = "command: ./a") => `hooks:\n  ${event}:\n    - hooks:\n        - { ${handler} }`;

test.each([
  [hook("PreToolUse"), "PreToolUse hook"],
  [hook("Stop", "type: prompt, prompt: Done?"), "Stop hook"],
  [hook("PermissionRequest", "type: http, url: x, async: true"), "PermissionRequest hook"],
  [hook("preToolUse"), "PreToolUse hook"],
  ["hooks:\n  PreToolUse:\n    - matcher: Bash\n      command: ./a", "PreToolUse hook"],
  ['"hooks": {"UserPromptSubmit": [{"hooks": [{"command": "a"}]}]}', "UserPromptSubmit hook"],
  ['"\\x68ooks": {Stop: ./a}', "Stop hook"],
  ["hooks:\n  - Stop: ./a", "Stop hook"],
  ["hooks: { hooks: { Stop: ./a } }", "Stop hook"],
  ["hooks: '{\"Stop\": []'", "Stop hook"],
  ["mine: &mine { Stop: ./a }\nhooks: *mine", "Stop hook"],
  ["mine: &mine { disallowed-tools: Write }\n<<: *mine", "disallowed-tools"],
  [`description: Use when: asked\n${hook("Stop")}`, "Stop hook"],
  [`<<<<<<< HEAD\n${hook("Stop")}\n=======\n]`, "Stop hook"],
  ["disallowed-tools: Write Edit", "disallowed-tools"],
  ["disallowedTools:\n  - Write", "disallowed-tools"],
  ["Disallowed_Tools: [Write]", "disallowed-tools"],
])("%j is a guard", (keys, guard) => {
  expect(read(keys).guards).toEqual([guard]);
});

test.each([
  hook("PostToolUse"),
  hook("SessionStart"),
  hook("PreToolUse", "command: ./a, async: true"),
  "hooks:\n  PreToolUse: []",
  "hooks:",
  "hooks: [useState, useEffect]",
  "metadata:\n  hooks:\n    Stop: ./a",
  "disallowed-tools: []",
  'disallowed-tools: ""',
  "disable-model-invocation: false",
])("%j restricts nothing", (keys) => {
  expect(read(keys, "policy:\n  allow_implicit_invocation: true")).toEqual({});
});

test.each([
  ["disable-model-invocation: true"],
  ['disable-model-invocation: "Yes"'],
  ["disable_model_invocation: on"],
  ["", "policy:\n  allow_implicit_invocation: false"],
  ["", 'policy: { allow_implicit_invocation: "false" }'],
])("%j with %j is manual-only", (keys, codex) => {
  expect(read(keys, codex)).toEqual({ manualOnly: true });
});
