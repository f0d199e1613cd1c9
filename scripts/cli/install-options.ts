import { InvalidArgumentError, Option } from "commander";
import { oneLine } from "../../catalog/base/text.ts";
import { SourceOpener } from "../../catalog/install/fetch/source-opener.ts";
import type { ChangeOptions } from "../../catalog/install/lock/install-state.ts";
import { describeOutcome, type Outcome, withoutRepeatedGains } from "../../catalog/install/outcome.ts";
import { findTarget, type Target } from "../../catalog/install/target.ts";
import { agentNamed, agents } from "../../catalog/model/agents.ts";
import { namedSources } from "../../catalog/sources/named-sources.ts";
import { resolvePage } from "../../catalog/sources/parse-spec.ts";
import type { SourceSpec } from "../../catalog/sources/source.ts";
import type { SourceFlags } from "./sources.ts";
import { escapeWorkflowCommands, fail, print, showProgress, warn } from "./terminal.ts";

// What install, update and remove share.

export interface InstallFlags extends SourceFlags {
  from?: string[];
  agent?: string[];
  dir?: string;
  global?: boolean;
  force?: boolean;
  dryRun?: boolean;
  all?: boolean;
}

const AGENT_NAMES = agents.map(({ name }) => name).join(", ");

export const agentOption = (purpose: string) =>
  new Option("--agent <name>", `${purpose}: ${AGENT_NAMES}; repeat for several`).argParser(agentNames);

export const dirOption = () => new Option("--dir <dir>", "a folder of skills, in place of an agent's own");

export const globalOption = () => new Option("--global", "in your home folder, for every project").conflicts("dir");

export const forceOption = () =>
  new Option("--force", "discard folders that were edited, or not installed by Skillquay");

export const dryRunOption = () => new Option("--dry-run", "show what would change, and change nothing");

function agentNames(value: string, earlier: string[] = []): string[] {
  const names = value.split(",").map((name) => name.trim().toLowerCase());
  if (!names.every(agentNamed)) throw new InvalidArgumentError(`Expected one of ${AGENT_NAMES}.`);
  return [...earlier, ...names];
}

export function changeOptionsOf(flags: InstallFlags): ChangeOptions & { agents?: string[] } {
  const { agent, force, dryRun } = flags;
  return { target: findTarget(flags), agents: agent, force, dryRun, onProgress: showProgress };
}

/** The lock records a page's ref and folder, so they are told apart first. */
export function resolvedSources(flags: InstallFlags): Promise<SourceSpec[]> {
  return Promise.all(namedSources(flags.from, flags).map((spec) => resolvePage(spec, {})));
}

export function sourceOpenerOf(target: Target, sources: SourceSpec[], flags: InstallFlags): SourceOpener {
  return new SourceOpener(target, sources, { history: flags.history, onWarning: warn, onProgress: showProgress });
}

export function report(outcomes: readonly Outcome[], { dryRun }: InstallFlags): void {
  const done = withoutRepeatedGains(outcomes.filter((outcome) => outcome.status !== "failed"));
  const failures = outcomes.filter((outcome) => outcome.status === "failed");
  if (outcomes.length === 0) print("The lock lists no skills.");
  for (const outcome of done) print(escapeWorkflowCommands(describeOutcome(outcome, { dryRun })));
  for (const warning of new Set(done.flatMap(({ warnings }) => warnings))) warn(oneLine(warning));
  for (const failure of failures) fail(describeOutcome(failure));
  if (failures.length > 0) process.exitCode = 1;
}
