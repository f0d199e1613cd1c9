// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the variables that skills write.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadReply } from "../../mcp/replies/load.ts";
import { REPLY_BYTES } from "../../mcp/replies/pages.ts";
import { repositoryOf } from "../support/git.ts";
import { connectHttp, serveInProcess } from "../support/mcp.ts";
import { open } from "../support/sources.ts";
import { plugin, skill } from "./support.ts";

const script = (text) => ({ text: `#!/bin/sh\n${text}\n`, executable: true });
const checkout = repositoryOf({
  ...plugin("kit"),
  ...skill("kit/skills/a", "See [all](../../tools/index.md). Run `${CLAUDE_PLUGIN_ROOT}/scripts/run.sh`.", {
    requires: "c, gone",
  }),
  "kit/skills/a/scripts/run.sh": script('"$(dirname "$0")/../../b/scripts/greet.sh"'),
  "kit/skills/a/references/more.md": "[Deep](../../../tools/deep/one.md)",
  ...skill("kit/skills/b"),
  "kit/skills/b/scripts/greet.sh": script('. "$(dirname "$0")/../../../lib/name.sh"; echo "Hello $NAME"'),
  ...skill("elsewhere/c"),
  "kit/lib/name.sh": "NAME=crew\n",
  "kit/scripts/run.sh": script("echo plugin"),
  "kit/tools/index.md": "[One](deep/one.md)",
  "kit/tools/deep/one.md": "One.",
  "kit/tools/private.md": "Not named.",
});

describe("over MCP", async () => {
  const { client, call } = await connectHttp((await serveInProcess(checkout)).url);
  const read = (path) => call("read_skill_file", { id: "kit:a", path });

  test.each([
    ["../../tools/index.md#top", "[One](deep/one.md)"],
    ["../../../tools/deep/one.md", "One."],
    ["deep/one.md", "One."],
    ["tools/deep/one.md", "One."],
    ["${CLAUDE_SKILL_DIR}/../../tools/deep/one.md", "One."],
    ["${CLAUDE_PLUGIN_ROOT}/scripts/run.sh", "echo plugin"],
    ["scripts/run.sh", "greet.sh"],
    ["../SKILL.md", "name: a"],
    ["${CLAUDE_PLUGIN_ROOT}/skills/a/scripts/run.sh", "greet.sh"],
    ["../../tools", "../../tools/index.md"],
    ["../../../elsewhere/c/SKILL.md", "name: c"],
  ])("read_skill_file takes %s", async (path, text) => {
    expect(await read(path)).toMatchObject({ isError: false, text: expect.stringContaining(text) });
  });

  test.each(["../../tools/private.md", "${CLAUDE_PLUGIN_ROOT}/tools/private.md", "../../.claude-plugin/plugin.json"])(
    "%s, which nothing names, cannot be read",
    async (path) =>
      expect(await read(path)).toMatchObject({ isError: true, text: expect.stringContaining("is outside a") }),
  );

  test("the load reply names requirements, and says what the variable stands for", async () => {
    const { text } = await call("load_skill", { id: "a" });
    expect(text).toContain("load each when it is called for: c\n");
    expect(text).toContain("a requires gone, which is not available.");
    expect(text).toContain("${CLAUDE_PLUGIN_ROOT} stands for ../.. from the skill's folder.");
  });

  test("the Skills extension serves a shared file at the URI that its link resolves to", async () => {
    const uri = new URL("../../tools/index.md", "skill://a/SKILL.md").href;
    expect((await client.readResource({ uri })).contents[0].text).toBe("[One](deep/one.md)");
    expect((await client.readResource({ uri: new URL("deep/one.md", uri).href })).contents[0].text).toBe("One.");
  });
});

test.skipIf(process.platform === "win32")("in the copy on disk, a script reaches its sibling's script", async () => {
  const context = { catalog: await open(checkout), options: { transport: "stdio" }, replyBytes: REPLY_BYTES };
  const reply = await loadReply({ id: "a" }, context);
  const [, folder] = /not to be edited, in (.+)/.exec(reply);
  const [, pluginRoot] = /ROOT\} stands for (.+) \(set/.exec(reply);
  const run = (file) => execFileSync(file, { encoding: "utf8" });
  expect([run(join(folder, "scripts/run.sh")), run(join(pluginRoot, "scripts/run.sh"))]).toEqual([
    "Hello crew\n",
    "plugin\n",
  ]);
  expect(existsSync(join(folder, "../../../elsewhere/c/SKILL.md"))).toBe(true);
  expect(existsSync(join(pluginRoot, "tools/private.md"))).toBe(false);
});
