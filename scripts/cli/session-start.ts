// `hook --install`. The update has a process of its own, so that a slow source delays no session and is not cut off.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { shortHash } from "../../catalog/base/digest.ts";
import { newsFolderOf, saveNews, takeNews } from "../../catalog/connect/news.ts";
import { failure } from "../../catalog/install/outcome.ts";
import { findTarget, type Target } from "../../catalog/install/target.ts";
import type { SourceFlags } from "./sources.ts";

/** From the start of this process. With the shell's start and our own end, that is under two seconds. */
const WAIT_MS = 1800;

export interface StartFlags extends SourceFlags {
  /** The agent, as `install` names it. */
  install: string;
  global?: boolean;
  background?: boolean;
}

/** Gives the answer to the agent's hook. */
export async function startSession(sources: string[], flags: StartFlags): Promise<object> {
  const target = findTarget({ global: flags.global });
  const folder = newsFolderOf(target);
  mkdirSync(folder, { recursive: true });
  if (flags.background) await update(sources, flags, target, folder);
  else {
    const args = [...process.execArgv, ...process.argv.slice(1), "--background"];
    const child = spawn(process.execPath, args, { detached: true, stdio: "ignore", windowsHide: true });
    const timer = new AbortController();
    const waited = setTimeout(Math.max(0, WAIT_MS - performance.now()), undefined, timer).catch(() => {});
    await Promise.race([once(child, "exit"), waited]).finally(() => timer.abort());
    child.unref();
  }
  return answerFor(flags.install, flags.background ? "" : takeNews(folder));
}

async function update(sources: string[], flags: StartFlags, target: Target, folder: string): Promise<void> {
  const [{ withFolderMutex }, { keepCurrent }, { resolvedSources, sourceOpenerOf }] = await Promise.all([
    import("../../catalog/base/folder-mutex.ts"),
    import("../../catalog/install/connected/keep-current.ts"),
    import("./install-options.ts"),
  ]);
  // Sessions that start together take turns, so that each change is made and told once. No catalog waits for another.
  const turns = join(folder, shortHash(sources.join(" ")));
  mkdirSync(turns, { recursive: true });
  await withFolderMutex(turns, async () => {
    const outcomes = await resolvedSources({ ...flags, from: sources })
      .then((specs) => keepCurrent(sourceOpenerOf(target, specs, flags), [flags.install], { target }))
      .catch((error: unknown) => [failure("Nothing was updated", error)]);
    saveNews(folder, sources.join(" "), outcomes);
  });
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
