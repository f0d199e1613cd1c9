import type { SourceSpec } from "../catalog/sources/source.ts";

export const DEFAULT_LIST_TOKENS = 2600;

export interface ServerOptions {
  /** On stdio the agent shares this machine's disk. */
  transport: "stdio" | "http";
  /** Names from `optionalTools`. Any other is refused. */
  tools?: readonly string[];
  /** The most that the list of skills may cost. With 0, the instructions have a short map of the catalog instead. */
  listTokens?: number;
  /** The file to append usage to. Without it, nothing is recorded. */
  usageLog?: string;
  /** Where `install_skill` writes, in place of the agents' own folders. */
  installDir?: string;
  /** What the catalog was opened from, which `install_skill` writes in the lock file. */
  sources?: readonly SourceSpec[];
  /** The `--history` that they were opened with. */
  history?: string;
  onWarning?(message: string): void;
}
