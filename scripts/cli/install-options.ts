// What install, update and remove share.
import { Command, InvalidArgumentError, Option } from "commander";
import { oneLine } from "../../catalog/base/text.ts";
import { SourceOpener } from "../../catalog/install/fetch/source-opener.ts";
import type { ChangeOptions } from "../../catalog/install/lock/install-state.ts";
import { describeOutcome, type Outcome, withoutRepeatedGains } from "../../catalog/install/outcome.ts";
import { findTarget, type Target } from "../../catalog/install/target.ts";
import { agentNamed, agents } from "../../catalog/model/agents.ts";
import { namedSources } from "../../catalog/sources/named-sources.ts";
import { resolvePage } from "../../catalog/sources/parse-spec.ts";
import { openOptionsOf, type SourceFlags } from "./sources.ts";
import { failRun, print, showProgress, warn } from "./terminal.ts";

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

/** A command with the options that all three have. */
export const installCommand = (name: string) =>
  new Command(name)
    .option("--dir <dir>", "a folder of skills, in place of an agent's own")
    .addOption(new Option("--global", "in your home folder, for every project").conflicts("dir"))
    .option("--force", "discard folders that were edited, or not installed by Skillquay")
    .option("--dry-run", "show what would change, and change nothing");

function agentNames(value: string, earlier: string[] = []): string[] {
  const names = value.split(",").map((name) => name.trim().toLowerCase());
  if (!names.every(agentNamed)) throw new InvalidArgumentError(`Expected one of ${AGENT_NAMES}.`);
  return [...earlier, ...names];
}

export function changeOptionsOf(flags: InstallFlags): ChangeOptions & { agents?: string[] } {
  const { agent, force, dryRun } = flags;
  return { target: findTarget(flags), agents: agent, force, dryRun, onProgress: showProgress };
}

/** The lock records the ref and folder that a page's URL names, so such a URL is resolved first. */
export async function openerOf(target: Target, flags: InstallFlags) {
  const sources = await Promise.all(namedSources(flags.from, flags).map((spec) => resolvePage(spec, {})));
  return { sources, opener: new SourceOpener(target, sources, openOptionsOf(flags)) };
}

export function report(outcomes: readonly Outcome[], { dryRun }: InstallFlags): void {
  const done = withoutRepeatedGains(outcomes.filter((outcome) => outcome.status !== "failed"));
  if (outcomes.length === 0) print("The lock lists no skills.");
  for (const outcome of done) print(describeOutcome(outcome, { dryRun }));
  for (const warning of new Set(done.flatMap(({ warnings }) => warnings))) warn(oneLine(warning));
  for (const outcome of outcomes) if (outcome.status === "failed") failRun(describeOutcome(outcome));
}
