import { counted } from "../../catalog/base/text.ts";
import { CAPABILITY_KINDS, type Capabilities, type CapabilityKind } from "../../catalog/lint/capabilities/kinds.ts";

const SUMMARIES: Record<CapabilityKind["key"], (count: number) => string> = {
  hooks: (count) => `Runs ${counted(count, "command")} by itself`,
  servers: (count) => `Starts or connects to ${counted(count, "server")}`,
  packages: (count) => `Downloads ${counted(count, "package")}`,
  allowedTools: (count) => `Uses ${counted(count, "tool")} without asking`,
  scripts: (count) => `Brings ${counted(count, "script")}`,
  tasks: (count) => `Defines ${counted(count, "task")}`,
  agents: (count) => `Brings ${counted(count, "subagent")}`,
  commands: (count) => `Adds ${counted(count, "command")}`,
  hosts: (count) => `Names ${counted(count, "host")}`,
  binaries: (count) => `Holds ${counted(count, "binary file")}`,
};

/** Each list that is not empty, with a line that sums it up. */
export function summariesOf(capabilities: Partial<Capabilities>) {
  return CAPABILITY_KINDS.flatMap(({ key, runs }) => {
    const items = capabilities[key] ?? [];
    return items.length > 0
      ? { items, summary: SUMMARIES[key](items.length), isAutomatic: runs === "automatically" }
      : [];
  });
}

/** An item may be a file's path, start with one as in `a.md (tools: all)`, or end with one as in `… (in a.md)`. */
export function splitAtPath(
  item: string,
  isFile: (path: string) => unknown,
): [before: string, path: string, after: string] {
  for (const form of [/^()(.*)()$/s, /^()(.*?)( \(.*)$/s, /^(.* \(in) (.*)(\))$/s]) {
    const [, before = "", path = "", after = ""] = form.exec(item) ?? [];
    if (isFile(path)) return [before, path, after];
  }
  return [item, "", ""];
}
