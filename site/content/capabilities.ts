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
export function summariesOf(capabilities: Capabilities): { items: string[]; summary: string }[] {
  return CAPABILITY_KINDS.flatMap(({ key }) => {
    const items = capabilities[key];
    return items.length > 0 ? { items, summary: SUMMARIES[key](items.length) } : [];
  });
}
