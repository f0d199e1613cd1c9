import { Command, Option } from "commander";
import { describeError } from "../../../catalog/base/errors.ts";
import { decodeText, oneLine } from "../../../catalog/base/text.ts";
import { HOOK_TIMEOUT_SECONDS } from "../../../catalog/connect/settings.ts";
import { withStoredSession } from "../../../catalog/search/prompt/sessions.ts";
import { namedSources } from "../../../catalog/sources/named-sources.ts";
import { recorderFor } from "../../../catalog/usage/log.ts";
import { promptReply } from "../../../mcp/replies/prompt.ts";
import { historyOption, projectOption, sourcesArgument } from "../options.ts";
import { enterProject, openNamed, type SourceFlags } from "../sources.ts";
import { printJson, warn } from "../terminal.ts";

interface Flags extends SourceFlags {
  project?: boolean;
  url?: string;
  sendToken?: string;
  server?: string;
  usageLog?: string;
  install?: string;
  format?: "copilot" | "cursor";
}

/** What agents send, each in its own spelling. */
type HookEvent = Partial<
  Record<"prompt" | "hook_event_name" | "hookEventName" | "session_id" | "sessionId" | "conversation_id", string>
>;

/** An agent that gives up on a hook may still wait for its process, so this ends first. */
const DEADLINE_MS = (HOOK_TIMEOUT_SECONDS - 1) * 1000;

export const command = new Command("hook")
  .description("answer an agent's prompt hook with the skills that fit; connect sets this up")
  .addArgument(sourcesArgument())
  .option("--url <url>", "ask a shared server's /mcp, in place of a source")
  .addOption(new Option("--send-token [variable]", "send it the token in this variable").preset("SKILLS_TOKEN"))
  .option("--server <name>", "the agent's name for the catalog's server, for the reply to point to")
  .addOption(new Option("--format <agent>", "answer for this agent, not Claude Code").choices(["copilot", "cursor"]))
  .option("--usage-log <file>", "append the ids of suggested skills to this file, as serve does")
  .option("--install <agent>", "answer its session-start hook instead, and keep its installed copies current")
  .option("--global", "those in your home folder")
  .addOption(new Option("--background").hideHelp())
  .addOption(historyOption())
  .addOption(projectOption())
  .action(async (sources: string[], flags: Flags) => {
    const { install } = flags;
    if (!install) setTimeout(() => process.exit(0), DEADLINE_MS).unref();
    try {
      await enterProject(flags);
      if (install) return printJson(await (await import("../session-start.ts")).startSession(sources, install, flags));
      const event: HookEvent = JSON.parse(decodeText(Buffer.concat(await process.stdin.toArray())));
      printJson(answerOf(await skillsFor(event, sources, flags), event, flags));
    } catch (error) {
      // A hook that fails can cost the user their prompt.
      warn(oneLine(error instanceof SyntaxError ? "The hook's input is not JSON." : describeError(error)));
      printJson(answerOf("", {}, flags));
    }
  });

function answerOf(additionalContext: string, event: HookEvent, { format }: Flags): object {
  if (format === "cursor") return { continue: true, additional_context: additionalContext || undefined };
  if (!additionalContext) return {};
  const hookEventName = event.hook_event_name ?? event.hookEventName;
  // Copilot CLI reads the top level alone, and VS Code, which runs the same hook, the nested form.
  return {
    ...(format === "copilot" && { additionalContext }),
    hookSpecificOutput: { hookEventName, additionalContext },
  };
}

async function skillsFor(event: HookEvent, sources: string[], flags: Flags): Promise<string> {
  const { prompt, session_id, sessionId, conversation_id } = event;
  const [session, { server }] = [session_id ?? sessionId ?? conversation_id, flags];
  if (typeof prompt !== "string") return "";
  if (flags.url) {
    const { searchShared } = await import("../../../catalog/connect/client.ts");
    return searchShared(flags.url, { prompt, session, server }, flags.sendToken);
  }
  // The agent's server keeps the cache up to date, so no prompt waits for the network.
  const catalog = await openNamed(sources, flags, { offline: true });
  const agent = flags.format ?? (event.hook_event_name === "BeforeAgent" ? "gemini" : "claude");
  const options = { server, agent, sources: namedSources(sources, flags), record: recorderFor(flags.usageLog, warn) };
  return withStoredSession([sources, server], session, (session) =>
    promptReply(catalog, prompt, { ...options, session }),
  );
}
