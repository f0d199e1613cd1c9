import { counted, oneLine, someOf } from "../../catalog/base/text.ts";
import type { Checked, CheckOptions, Installed } from "../../catalog/connect/check.ts";
import { OLD_NAME } from "../../catalog/connect/names.ts";
import { escapeWorkflowCommands, print } from "./terminal.ts";

/** Prints the report of `connect --check`. It fails when nothing is connected, or something that is does not work. */
export async function check(options: CheckOptions): Promise<void> {
  const results = await (await import("../../catalog/connect/check.ts")).checkAgents(options);
  if (results.length === 0) print("No agent was found.");
  for (const { agent, catalogs, errors } of results) {
    const lines = [...errors.map(oneLine), ...catalogs.flatMap(describe)];
    print(escapeWorkflowCommands([agent.title, ...(lines.length > 0 ? lines : ["Not connected"])].join("\n  ")));
  }
  const all = results.flatMap(({ catalogs }) => catalogs);
  if (
    all.length === 0 ||
    all.some(({ works, installed }) => !works || installed?.problems.length) ||
    results.some(({ errors }) => errors.length > 0)
  )
    process.exitCode = 1;
}

function describe({ name, file, address, hasHook, result, copies, installed }: Checked): string[] {
  const ages = copies.map(({ source, fetchedAt }) => {
    const copy = copies.length > 1 || source !== address ? `copy of ${source}` : "copy";
    return fetchedAt === undefined ? `There was no cached ${copy}.` : `Its ${copy} was ${ageOf(fetchedAt)} old.`;
  });
  const upgrade = name === OLD_NAME ? ["Next: Run connect again, to give it a name that no project can take."] : [];
  const details = [
    `In ${file}, ${hasHook ? "with a" : "with no"} hook.`,
    result,
    ...ages,
    ...(installed ? describeCopies(installed) : []),
    ...upgrade,
  ];
  return [oneLine(`${name}: ${address}`), ...details.map((line) => `  ${oneLine(line)}`)];
}

function describeCopies({ current, due, problems }: Installed): string[] {
  const changes = due.length > 0 ? ` The next session updates ${someOf(due)}.` : "";
  const more = problems.length > 3 ? [`And ${counted(problems.length - 3, "more problem")}.`] : [];
  return [`Installed and up to date: ${counted(current.length, "skill")}.${changes}`, ...problems.slice(0, 3), ...more];
}

function ageOf(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return "less than a minute";
  if (minutes < 120) return counted(minutes, "minute");
  return minutes < 48 * 60 ? counted(Math.floor(minutes / 60), "hour") : counted(Math.floor(minutes / 60 / 24), "day");
}
