import type { Skill } from "../../schema/manifest.ts";
import type { FileReader } from "../model/catalog.ts";
import type { TextLocation } from "../model/finding.ts";
import type { LoadedTree } from "../read/load-tree.ts";
import type { OpenFile } from "../read/open-file.ts";
import type { PublishedTree } from "../read/publishing/published-tree.ts";
import type { ReadResult } from "../read/read-tree.ts";
import type { KeyPath } from "../read/yaml/block.ts";
import type { Change } from "./change.ts";
import type { MatchedWithdrawal } from "./match-withdrawals.ts";
import type { Served } from "./requirements.ts";

export { defineRule, type Rule } from "../read/lint-rules/rule.ts";

/** A whole source, once every skill has been read. */
export interface LintedSource extends LoadedTree {
  /** What a plugin's installers get, whatever the config hides. */
  cloned: PublishedTree;
  reading: ReadResult;
  /** The withheld ones too. */
  skills: Skill[];
  read: FileReader;
  /** Worked out once, when it is first asked for. */
  served(): Served;
  /** Where a key or value of the config is written. */
  inConfig(path: KeyPath, part?: "key" | "value", nestedConfig?: string): TextLocation;
  withdrawals: MatchedWithdrawal[];
  ruleIds: string[];
}

/** A plugin with its files in memory. Paths start at its folder. */
export interface OpenPlugin {
  files: OpenFile[];
  /** What marketplaces say of it, as JSON. */
  marketplaceEntries: string[];
  /** Whether a file belongs to one of its skills, or to another plugin. */
  skips(path: string): boolean;
}

declare module "../read/lint-rules/rule.ts" {
  interface Subjects {
    plugin: OpenPlugin;
    source: LintedSource;
    /** Only with a base to compare with. */
    change: Change;
  }
}
