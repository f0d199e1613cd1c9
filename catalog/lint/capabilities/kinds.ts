import { oneLine } from "../../base/text.ts";
/** What a skill or a plugin can do besides advise, in the order in which a reviewer should read it. */
export const CAPABILITY_KINDS = [
  /** What an agent runs by itself, each after its trigger: `PreToolUse (Bash): ./check.sh`. */
  { key: "hooks", label: "hooks", runs: "automatically" },
  /** MCP and language servers, which an agent starts or connects to with each session. */
  { key: "servers", label: "servers", runs: "automatically" },
  /** What any of the commands or scripts downloads in order to run it: `npm: some-server@latest`. */
  { key: "packages", label: "packages", runs: "on request" },
  /** What `allowed-tools` or a permission lets it use without asking. */
  { key: "allowedTools", label: "allowed-tools", runs: "never" },
  /** Paths of files that hold code. */
  { key: "scripts", label: "scripts", runs: "on request" },
  /** Make targets and `package.json` scripts, each with its command. */
  { key: "tasks", label: "tasks", runs: "on request" },
  /** Paths of subagents, each with its tools. */
  { key: "agents", label: "agents", runs: "on request" },
  /** Paths of slash commands and workflows, and of programs that a plugin puts on the PATH. */
  { key: "commands", label: "commands", runs: "on request" },
  /** Named in its scripts, settings and instructions, other than as links to read. */
  { key: "hosts", label: "hosts", runs: "never" },
  /** Paths of files that cannot be reviewed as text. */
  { key: "binaries", label: "binaries", runs: "never" },
] as const;

export type CapabilityKind = (typeof CAPABILITY_KINDS)[number];

/** Each list is sorted and has no repeats. */
export interface Capabilities extends Record<CapabilityKind["key"], string[]> {
  /** Paths of the files that tell an agent not to use the skill, or a command, unless it is asked for by name. */
  manualOnly: string[];
}

/** One item of one of those lists. */
export interface Capability {
  kind: keyof Capabilities;
  text: string;
  /** The same without the values of its variables and headers, which may be credentials under any name. */
  publicText?: string;
  /** The command line in it, if it has one. */
  command?: string;
}

/** A skill or a plugin, with its files in memory. */
export interface Subject {
  files: readonly { path: string; bytes: Uint8Array; executable?: boolean; text?: string }[];
  /** A skill's instructions. */
  entry?: string;
  /** What marketplaces say of a plugin, as JSON. */
  marketplaceEntries?: readonly string[];
  /** Whether a file is described elsewhere, as those of a plugin's skills are. A manifest can still point to it. */
  skips?(path: string): boolean;
}

export interface TextFile {
  path: string;
  text: string;
  bytes?: Uint8Array;
  executable?: boolean;
}

export interface Gain {
  what: string;
  items: string[];
}

/** What `after` can do and `before` could not. */
export function gainsBetween(before: Capabilities | undefined, after: Capabilities | undefined): Gain[] {
  if (!after) return [];
  const added = CAPABILITY_KINDS.map(({ key, label }) => {
    const had = new Set(before?.[key]);
    return { what: label, items: after[key].filter((item) => !had.has(item)) };
  });
  const isGone = (path: string) => before?.commands.includes(path) && !after.commands.includes(path);
  const lifted = before?.manualOnly.filter((path) => !after.manualOnly.includes(path) && !isGone(path)) ?? [];
  const keyIn = (path: string) =>
    /\.ya?ml$/i.test(path) ? "allow_implicit_invocation: false" : "disable-model-invocation";
  const invocation = lifted.map((path) => `an agent may use it unasked, since ${path} no longer sets ${keyIn(path)}`);
  return [...added, { what: "invocation", items: invocation }].filter(({ items }) => items.length > 0);
}

/** Those of some changed files that could be run both before and after. */
export function rewrittenAmong(paths: string[], ...states: (Capabilities | undefined)[]): string[] {
  const runs = ({ scripts, binaries, agents, commands }: Capabilities, path: string) =>
    [...scripts, ...binaries, ...agents, ...commands].some((item) => item === path || item.startsWith(`${path} (`));
  return paths.filter((path) => states.every((state) => state && runs(state, path)));
}

export function whenItRuns(capabilities: Capabilities): CapabilityKind["runs"] {
  return CAPABILITY_KINDS.find(({ key, runs }) => runs !== "never" && capabilities[key].length > 0)?.runs ?? "never";
}

export function isAutomatic({ what }: Gain): boolean {
  return CAPABILITY_KINDS.some(({ label, runs }) => label === what && runs === "automatically");
}

/** Commands get a line each. Names and paths share one. */
export function hasLineEach({ what }: Gain): boolean {
  return ["hooks", "servers", "tasks", "agents", "invocation"].includes(what);
}

/** As lines of plain text, such as `scripts: a.sh, b.sh`. */
export function describeGains(gains: readonly Gain[]): string[] {
  return gains.flatMap((gain) => {
    const lines = hasLineEach(gain) ? gain.items : [gain.items.join(", ")];
    return lines.map((line) => oneLine(`${gain.what}: ${line}`));
  });
}
