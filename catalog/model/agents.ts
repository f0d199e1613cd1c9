import { existsSync } from "node:fs";
import { join } from "node:path";

/** A skill's guards, and the two spellings of manual-only. */
export type Restriction = "guards" | "disable-model-invocation" | "allow_implicit_invocation";

export interface Agent {
  /** What `--agent` takes. */
  name: string;
  title: string;
  /** What the `skills` installer calls it, if that is not `name`. */
  installerName?: string;
  /** Where it reads skills, below a project or the home folder. */
  folder: string;
  /** Set if it does not look inside a plugin folder. A skill that lies in one is copied here for it, alone. */
  flatFolder?: string;
  /** Who else reads its folder, and may not look inside a plugin folder. */
  shallowReader?: string;
  /** What its loader is known to obey. */
  enforces?: Restriction[];
  /** Files and folders that show it to be in use. */
  markers: string[];
  /** The variable that moves a user's skills out of the home folder, and their folder below its value. */
  movedBy?: [variable: string, folder: string];
}

/** Whoever reads this folder gets no copy in a folder of its own, or it would see each skill twice. */
const SHARED = ".agents/skills";

export const agents: readonly Agent[] = [
  {
    name: "claude",
    installerName: "claude-code",
    title: "Claude Code",
    folder: ".claude/skills",
    enforces: ["guards", "disable-model-invocation"],
    markers: [".claude", "CLAUDE.md"],
    movedBy: ["CLAUDE_CONFIG_DIR", "skills"],
  },
  { name: "codex", title: "Codex", folder: SHARED, enforces: ["allow_implicit_invocation"], markers: [".codex"] },
  {
    name: "cursor",
    title: "Cursor",
    folder: SHARED,
    enforces: ["disable-model-invocation"],
    markers: [".cursor", ".cursorrules"],
  },
  {
    name: "copilot",
    installerName: "github-copilot",
    title: "GitHub Copilot",
    folder: SHARED,
    shallowReader: "Copilot in VS Code",
    enforces: ["disable-model-invocation"],
    markers: [".copilot", ".github/copilot-instructions.md", ".github/skills"],
  },
  {
    name: "gemini",
    installerName: "gemini-cli",
    title: "Gemini CLI",
    folder: SHARED,
    flatFolder: ".gemini/skills",
    markers: [".gemini", "GEMINI.md"],
    movedBy: ["GEMINI_CLI_HOME", SHARED],
  },
  {
    name: "codebuddy",
    title: "CodeBuddy",
    folder: ".codebuddy/skills",
    flatFolder: ".codebuddy/skills",
    markers: [".codebuddy", "CODEBUDDY.md"],
    movedBy: ["CODEBUDDY_CONFIG_DIR", "skills"],
  },
  {
    name: "agents",
    installerName: "universal",
    title: "Any agent that reads .agents/skills",
    folder: SHARED,
    shallowReader: "An agent that looks only one folder deep, as Gemini CLI does,",
    markers: [SHARED],
  },
];

/** Every folder that `install` puts skills in. */
export const agentFolders = [...new Set(agents.flatMap(({ folder, flatFolder = folder }) => [folder, flatFolder]))];

export function agentNamed(name: string): Agent | undefined {
  return agents.find((agent) => agent.name === name);
}

/** The agents in use in the first of these folders that shows any. */
export function detectAgents(folders: readonly string[]): string[] {
  for (const folder of folders) {
    const found = agents.filter(({ markers }) => markers.some((marker) => existsSync(join(folder, marker))));
    if (found.length > 0) return found.map(({ name }) => name);
  }
  return ["agents"];
}
