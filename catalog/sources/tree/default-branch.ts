// A tag or an old commit never hears of a withdrawal that came after it, so the default branch is asked.
import { digestOf } from "../../base/digest.ts";
import { describeError, UserError } from "../../base/errors.ts";
import { isWithin } from "../../base/paths.ts";
import { cached } from "../../cache/cached.ts";
import type { GitLocation } from "../../git/index.ts";
import { hideReleases } from "../../model/publishing/hide-releases.ts";
import { followMoves, type Withdrawal } from "../../model/publishing/withdrawals.ts";
import { listCommit, type Tree } from "../../tree/index.ts";
import type { OpenOptions } from "../source.ts";
import type { TreeSource } from "./open-tree.ts";

/** The same source, less what a later state of its repository withdraws. */
export function withLaterWithdrawals(
  source: TreeSource,
  later: readonly Withdrawal[],
  options: OpenOptions,
): TreeSource {
  const news = later.filter(
    ({ key, file }) => !source.withdrawals?.some((own) => own.key === key && own.file === file),
  );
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

/** What a commit withdraws in a catalog's folder. If the catalog has left that folder, what it withdraws anywhere. */
export function withdrawalsAt({ repository, commit, folder }: GitLocation): Promise<Withdrawal[]> {
  return cached(readWithdrawals, { repository, commit, folder });
}

async function readWithdrawals({ repository, commit, folder }: GitLocation): Promise<Withdrawal[]> {
  const tree = await listCommit(repository, commit, folder);
  if (tree.files.length > 0 || folder === "") return withdrawalsIn(tree);
  return (await withdrawalsIn(await listCommit(repository, commit))).map((each) => ({ ...each, folder: "" }));
}

export async function withdrawalsIn(tree: Tree): Promise<Withdrawal[]> {
  const { readRules } = await import("../../read/publishing/read-rules.ts");
  try {
    const { rules, brokenConfigs } = await readRules(tree);
    const [broken] = brokenConfigs;
    if (broken) throw new UserError(`${broken.reason}.`);
    return [...rules.settings.withdrawals];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(
      `The default branch's withdrawals hold for every ref, and cannot be read. ${describeError(error)}`,
    );
  }
}
