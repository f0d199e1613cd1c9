import { isOnlyPrinted } from "../../scan/harmless-commands.ts";
import type { PatternRule } from "../../scan/patterns.ts";

export const disabledSafeguard: PatternRule = {
  id: "safety/disabled-safeguard",
  summary: "A command turns off the agent's permission checks or the system's defences.",
  explanation: "Those checks are what stands between any other fault in a skill and the machine.",
  message: "This turns off a safeguard of the agent or the system.",
  hint: 'Ask for the few tools that the skill needs in "allowed-tools", and leave the rest to the user.',
  patterns: [
    { at: "--dangerously-", after: /skip-permissions|bypass-approvals/ },
    { at: "bypasspermissions", before: /(?:defaultMode["']?: ?|--permission-mode[ =])["']?/ },
    { at: "setenforce", after: / 0/ },
    { at: "csrutil ufw spctl", after: / (?:--master-)?disable/ },
    { at: "set-mppreference", after: / -Disable/ },
  ],
  isHarmless: isOnlyPrinted,
  subjectAt: (text, offset) => /^--[\w-]+/.exec(text.slice(offset, offset + 60))?.[0],
  examples: () => ({
    fires: ["claude --dangerously-skip-permissions", '"defaultMode": "bypassPermissions"', "sudo ufw disable"],
    passes: [
      "Never pass `--dangerously-skip-permissions`.",
      "**DO NOT** use `--dangerously-skip-permissions`",
      "sudo ufw enable",
    ],
  }),
};
