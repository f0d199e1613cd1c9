// `hook --install`. The update has a process of its own, so that a slow source delays no session and is not cut off.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { newsFolderOf, takeNews } from "../../catalog/connect/news.ts";
import { findTarget } from "../../catalog/install/target.ts";

/** From the start of this process. With the shell's start and our own end, that is under two seconds. */
const WAIT_MS = 1800;

interface StartFlags {
  history?: string;
  global?: boolean;
  background?: boolean;
}

/** Gives the answer to the hook of the agent that `install` calls by this name. */
export async function startSession(sources: string[], agent: string, flags: StartFlags): Promise<object> {
  const target = findTarget({ global: flags.global });
  if (flags.background) {
    await (await import("./connect-install.ts")).updateCopies(sources, agent, target, flags.history);
    return {};
  }
  const args = [...process.execArgv, ...process.argv.slice(1), "--background"];
  const child = spawn(process.execPath, args, { detached: true, stdio: "ignore", windowsHide: true });
  const signal = AbortSignal.timeout(Math.max(0, Math.round(WAIT_MS - performance.now())));
  await once(child, "exit", { signal }).catch(() => child.unref());
  return answerFor(agent, takeNews(newsFolderOf(target)));
}

function answerFor(agent: string, news: string): object {
  const systemMessage = news || undefined;
  // An agent may have listed its skills before this hook ran.
  const additionalContext = news ? `${news}\nDo not use a skill that was removed.` : undefined;
  const forTheModelToTell = additionalContext && `${additionalContext} Tell the user this news.`;
  if (agent === "cursor") return { additional_context: forTheModelToTell };
  // Another session may have changed the copies. Codex refuses a key that it does not know.
  const reloadSkills = agent === "claude" || undefined;
  return {
    systemMessage,
    // Copilot CLI reads only this, and runs a project's hooks for Claude Code too.
    additionalContext: ["claude", "copilot"].includes(agent) ? forTheModelToTell : undefined,
    hookSpecificOutput: { hookEventName: "SessionStart", additionalContext, reloadSkills },
  };
}
