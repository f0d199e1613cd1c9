// A tag or an old commit never hears of a withdrawal or a restriction that came after it, so the default branch is asked.
import { digestOf } from "../../base/digest.ts";
import { describeError, UserError } from "../../base/errors.ts";
import { isWithin } from "../../base/paths.ts";
import { cached } from "../../cache/cached.ts";
import type { GitLocation } from "../../git/index.ts";
import { hideReleases } from "../../model/publishing/hide-releases.ts";
import type { RestrictedEntry } from "../../model/publishing/restricted-sources.ts";
import { followMoves, type Withdrawal } from "../../model/publishing/withdrawals.ts";
import { listCommit, type Tree } from "../../tree/index.ts";
import type { OpenOptions } from "../source.ts";
import type { TreeSource } from "./open-tree.ts";

export interface LaterRules {
  withdrawals: readonly Withdrawal[];
  restrictedEntries: readonly RestrictedEntry[];
}

/** The same source under what later states of its repository withdraw and restrict. */
export function withLaterRules(atRef: TreeSource, later: readonly LaterRules[], options: OpenOptions): TreeSource {
  const source = {
    ...atRef,
    restrictedEntries: [atRef, ...later].flatMap(({ restrictedEntries = [] }) => restrictedEntries),
  };
  const news = later
    .flatMap(({ withdrawals }) => withdrawals)
    .filter(({ key, file }) => !source.withdrawals?.some((own) => own.key === key && own.file === file));
  if (news.length === 0) return source;
  const { skillPaths } = source;
  const withdrawals = news.map((withdrawal) => {
    // The skill, and the config too, may have had another name or folder at the ref.
    const ids = [...withdrawal.formerIds, ...withdrawal.ids];
    const folder = skillPaths.some((path) => isWithin(path, withdrawal.folder)) ? withdrawal.folder : "";
    const reason = `${withdrawal.reason.replace(/\.?$/, ".")} Try a later ref.`;
    return followMoves({ ...withdrawal, ids, folder, reason }, skillPaths, source.scopes);
  });
  const manifest = hideReleases(source.manifest, withdrawals, options.onWarning);
  return {
    ...source,
    manifest,
    // They may also name the skills of additional sources.
    withdrawals: [...(source.withdrawals ?? []), ...withdrawals],
    revision: digestOf(JSON.stringify([source.revision, news])),
  };
}

/** Those of a commit in a catalog's folder. If the catalog has left that folder, those that it has anywhere. */
export function rulesAt({ repository, commit, folder }: GitLocation): Promise<LaterRules> {
  return cached(readRulesAt, { repository, commit, folder });
}

async function readRulesAt({ repository, commit, folder }: GitLocation): Promise<LaterRules> {
  const tree = await listCommit(repository, commit, folder);
  if (tree.files.length > 0 || folder === "") return rulesIn(tree);
  const { withdrawals, restrictedEntries } = await rulesIn(await listCommit(repository, commit));
  return { withdrawals: withdrawals.map((each) => ({ ...each, folder: "" })), restrictedEntries };
}

export async function rulesIn(tree: Tree): Promise<LaterRules> {
  const { readRules } = await import("../../read/publishing/read-rules.ts");
  try {
    const { rules, restrictedEntries, brokenConfigs } = await readRules(tree);
    const [broken] = brokenConfigs;
    if (broken) throw new UserError(`${broken.reason}.`);
    return { withdrawals: rules.settings.withdrawals, restrictedEntries };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(
      `The default branch's withdrawals hold for every ref, and cannot be read. ${describeError(error)}`,
    );
  }
}
