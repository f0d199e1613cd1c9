#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { describeError, errorCode, UsageError } from "../../catalog/base/errors.ts";
import { VERSION } from "../../catalog/base/version.ts";
import { fail } from "./terminal.ts";

/** Each is loaded only when it is called, or for the help. */
const commands = new Map<string, () => Promise<{ command: Command }>>([
  ["lint", () => import("./commands/lint.ts")],
  ["build", () => import("./commands/build.ts")],
  ["dev", () => import("./commands/dev.ts")],
  ["list", () => import("./commands/list.ts")],
  ["search", () => import("./commands/search.ts")],
  ["load", () => import("./commands/load.ts")],
  ["connect", () => import("./commands/connect.ts")],
  ["hook", () => import("./commands/hook.ts")],
  ["install", () => import("./commands/install.ts")],
  ["update", () => import("./commands/update.ts")],
  ["remove", () => import("./commands/remove.ts")],
  ["serve", () => import("./commands/serve.ts")],
  ["insights", () => import("./commands/insights.ts")],
  ["init", () => import("./commands/init.ts")],
  ["new", () => import("./commands/new.ts")],
  ["submit", () => import("./commands/submit.ts")],
]);

async function run(args: string[]): Promise<void> {
  const program = new Command("skillquay")
    .description("Lint, publish and serve the Agent Skills in a git repository.")
    .version(VERSION)
    .showHelpAfterError("Add --help to see how to call it.")
    .exitOverride();
  const called = commands.get(args[0] ?? "");
  for (const load of called ? [called] : commands.values()) {
    program.addCommand(refusingRepeats((await load()).command.copyInheritedSettings(program)));
  }
  await program.parseAsync(args, { from: "user" });
}

/** Commander keeps the last value of a repeated option, and drops the others without a word. */
function refusingRepeats(command: Command): Command {
  for (const option of command.options.filter(({ required, optional }) => required || optional)) {
    const values = new Set<unknown>();
    command.on(`option:${option.name()}`, () => {
      const value = command.getOptionValue(option.attributeName());
      if (Array.isArray(value) || values.add(value).size === 1) return;
      throw new UsageError(`${option.long} takes one value, and was given two.`);
    });
  }
  return command;
}

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  fail(process.env.SKILLQUAY_DEBUG && error instanceof Error ? String(error.stack) : describeError(error));
  return error instanceof UsageError ? 2 : 1;
}

// A reader such as `head` may leave early.
process.stdout.on("error", (error) => process.exit(errorCode(error) === "EPIPE" ? undefined : exitCodeOf(error)));

// Stack traces then name the source files, not the bundle.
if (process.env.SKILLQUAY_DEBUG) process.setSourceMapsEnabled(true);

const args = process.argv.slice(2);
try {
  // An MCP host starts us with no arguments and a pipe.
  await run(args.length === 0 && !process.stdin.isTTY ? ["serve"] : args);
} catch (error) {
  process.exitCode = exitCodeOf(error);
}
