import type { Config } from "../../schema/config.ts";
import type { Release, Skill, Unavailable } from "../../schema/manifest.ts";
import type { TextLocation } from "../model/finding.ts";

/** What the release/ and search/ rules look at. */
export interface Change extends EvalResults {
  /** As the change leaves it. */
  config: Config;
  edits: Edit[];
  removals: Removal[];
  sources: SourceEdit[];
  /** Requirements that were met before the change, and no longer are. `by` is the id of the skill that has one. */
  brokenRequirements: { at: TextLocation; by: string; written: string; problem: string }[];
  /** Mentions of skills that the change takes away. */
  lostMentions: { at: TextLocation; by: string; id: string }[];
  /** Keys that no longer match a skill, though its own folder still has `digest`. */
  lapsedWithdrawals: { at: TextLocation; key: string; id: string; digest: string }[];
}

/** An additional source that the change adds or alters. */
export interface SourceEdit {
  scope: string;
  /** Its entry in the config. */
  at: TextLocation;
  /** The commit that was reviewed. */
  commit?: string;
  /** Why some or all of what it will publish passes no review. */
  unreviewed?: string;
  /** Its skills that are newly withheld. */
  withheld: Unavailable[];
}

/** A skill that the change adds, or whose files it alters. */
export interface Edit {
  /** Undefined after a rename that the config does not list, since no past version follows it. */
  before?: Skill;
  after: Skill;
  changedFiles: string[];
  versionAt: TextLocation;
  /** Whether it has a label, and a higher one than any it had at the base. */
  isBumped: boolean;
  /** A past release with this label and other content. */
  sameVersion?: Pick<Release, "commit">;
  isWithdrawn: boolean;
  /** It is a vendored copy, exactly as the lock records it. */
  isUpstreamCopy: boolean;
}

/** An id that no longer answers. */
export interface Removal {
  id: string;
  at: TextLocation;
  /** The id that the same skill has now. */
  successor?: string;
  /** Whether `renames` leads from it to a skill that is there. */
  isRedirected: boolean;
}

/** One prompt of a skill's evals, put through the real search before and after the change. */
export interface EvalResult {
  id: string;
  /** The prompt, quoted and fit to print. */
  quoted: string;
  shouldFind: boolean;
  /** Whether the change brings this prompt. */
  isNew: boolean;
  promptAt: TextLocation;
  /** Counted from 1. Undefined when the skill is not among the hits, or did not exist. */
  rankBefore?: number;
  rankAfter?: number;
  /** The skill has become the first hit, and the hits are not weak ones. */
  takesOver: boolean;
  /** The best hits that are now ahead of the skill. */
  ahead: string[];
  /** Those that were not ahead before. */
  overtakers: string[];
  /** The description of the edited skill that explains the new rank: an overtaker's or its own, a reworded one first. */
  causeAt?: TextLocation;
  /** Set when the skill's edit changes whether the prompt brings it up, or it is new and does not. `at` is its description. */
  suggestion?: { change: "gained" | "lost" | "never"; at: TextLocation };
}

export interface EvalResults {
  evalResults: EvalResult[];
  /** The evals of edited skills that cannot be used in full. */
  evalProblems: (TextLocation & { reason: string })[];
  /** How many hits an agent sees by default. */
  pageSize: number;
}
