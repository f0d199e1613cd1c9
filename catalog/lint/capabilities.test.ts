import { expect, test } from "vitest";
import { DESCRIPTION_LINE, NAME_LINE, noise, skillText } from "../read/rule-examples.ts";
import { capabilitiesOf } from "./capabilities.ts";

function capabilities(files) {
  const withBytes = Object.entries(files).map(([path, content]) => ({ path, bytes: Buffer.from(content) }));
  return capabilitiesOf({ entry: "SKILL.md", files: withBytes });
}

test("a skill that only advises can do nothing", () => {
  const files = {
    "SKILL.md": skillText(undefined, "Read [the manual](https://docs.example/tides)."),
    "evals/evals.json": '["Review https://mine.example"]',
    "LICENSE.txt": "https://licences.example/1",
  };
  expect(Object.values(capabilities(files)).flat()).toEqual([]);
});

test("scripts, hosts, tools, hooks and binaries are listed, without secrets", () => {
  const frontmatter = [
    NAME_LINE,
    DESCRIPTION_LINE,
    "allowed-tools: Read, Bash(git add:*) Grep",
    "hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks:\n        - type: command",
    `          command: ./check ghp_${noise(36)}`,
  ];
  const files = {
    "SKILL.md": skillText(frontmatter.join("\n"), "Today is !`date`. Fetch https://me:pw@API.example/tides."),
    "bin/check": "#!/bin/sh\ncurl http://ports.example:8080/",
    "plot.py": "",
    "chart.png": [0x89, 0x50, 0, 1, 2, 3, 4],
  };
  expect(capabilities(files)).toEqual({
    scripts: ["bin/check", "plot.py"],
    hosts: ["api.example", "ports.example"],
    allowedTools: ["Bash(git add:*)", "Grep", "Read"],
    hooks: ["PreToolUse: ./check [secret]", "on load: date"],
    binaries: ["chart.png"],
  });
});
