import { buffer } from "node:stream/consumers";
import { Command } from "commander";
import { describeError } from "../../../catalog/base/errors.ts";
import { decodeText, oneLine } from "../../../catalog/base/text.ts";
import { HOOK_TIMEOUT_SECONDS, TOKEN_VARIABLE } from "../../../catalog/connect/settings.ts";
import { promptReply } from "../../../mcp/replies/prompt.ts";
import { historyOption, projectOption, sourcesArgument } from "../options.ts";
import { enterProject, openNamed, type SourceFlags } from "../sources.ts";
import { printJson, warn } from "../terminal.ts";

interface Flags extends SourceFlags {
  project?: boolean;
  url?: string;
  sendToken?: boolean;
}

/** An agent that gives up on a hook may still wait for its process, so this ends first. */
const DEADLINE_MS = (HOOK_TIMEOUT_SECONDS - 1) * 1000;

export const command = new Command("hook")
  .description("answer an agent's prompt hook with the skills that fit; connect sets this up")
  .addArgument(sourcesArgument())
  .option("--url <url>", "ask a shared server's /mcp, in place of a source")
  .option("--send-token", `send it the token in ${TOKEN_VARIABLE}`)
  .addOption(historyOption())
  .addOption(projectOption())
  .action(async (sources: string[], flags: Flags) => {
    setTimeout(() => process.exit(0), DEADLINE_MS).unref();
    try {
      const { prompt, hook_event_name: hookEventName } = JSON.parse(decodeText(await buffer(process.stdin)));
      const additionalContext = typeof prompt === "string" && (await skillsFor(prompt, sources, flags));
      printJson(additionalContext ? { hookSpecificOutput: { hookEventName, additionalContext } } : {});
    } catch (error) {
      // A hook that fails can cost the user their prompt.
      warn(oneLine(error instanceof SyntaxError ? "The hook's input is not JSON." : describeError(error)));
      printJson({});
    }
  });

async function skillsFor(prompt: string, sources: string[], flags: Flags): Promise<string> {
  if (flags.url) {
    const { searchShared, tokenInEnvironment } = await import("../../../catalog/connect/client.ts");
    return searchShared(flags.url, { prompt }, flags.sendToken ? tokenInEnvironment() : undefined);
  }
  await enterProject(flags);
  // The agent's server keeps the cache up to date, so no prompt waits for the network.
  return promptReply(await openNamed(sources, flags, { offline: true }), prompt);
}
