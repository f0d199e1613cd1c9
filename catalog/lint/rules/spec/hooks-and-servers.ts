import { withFiles } from "../../../read/lint-rules/examples.ts";
import { MAX_HITS } from "../../../read/lint-rules/run-rules.ts";
import type { OpenFile } from "../../../read/open-file.ts";
import { readSettings } from "../../capabilities/settings.ts";
import { defineRule } from "../../rule.ts";

export const hooksAndServers = defineRule(["skill", "plugin"], {
  id: "spec/hooks-and-servers",
  severity: "error",
  summary: "A file that declares hooks or servers is malformed.",
  explanation:
    "An agent skips such a file, or refuses the whole plugin. It may be in a plugin, or in a skill, which becomes a " +
    "plugin when a marketplace installs it. The gate still reports all that can be read of the file.",
  examples: () => ({
    fires: [
      withFiles({ "hooks/hooks.json": '{"hooks": {"Stop": [{"hooks": [{"command": "./a"}]},]}}' }),
      withFiles({ "hooks/hooks.json": '{"hooks": {"Stop": [{"hooks": [{"comand": "./a"}]}]}}' }),
      withFiles({ ".mcp.json": '{"mcpServers": [{"command": "./a"}]}' }),
      withFiles({ ".mcp.json": "// None yet.\n{}" }),
    ],
    passes: [
      withFiles({ "hooks/hooks.json": '\ufeff{"description": "Tidies.", "hooks": {"Stop": [{"command": "./a"}]}}' }),
      withFiles({ ".mcp.json": '{"mcpServers": {"tides": {"type": "http", "url": ""}}}' }),
      withFiles({ "examples/hooks.json": "{ ... }", "settings.json": "// Of an editor.\n{}" }),
    ],
  }),
  *check(subject) {
    const { files } = subject;
    if (!files.some(({ path }) => /\.json$/i.test(path))) return;
    for (const { path, offset, reason } of readSettings(subject).problems.slice(0, MAX_HITS)) {
      yield {
        ...(files.find((file) => file.path === path) as OpenFile).at(offset),
        message: `An agent cannot load this: ${reason}.`,
        hint: "Correct it, or delete the file. For Claude Code, claude plugin validate checks the details.",
      };
    }
  },
});
