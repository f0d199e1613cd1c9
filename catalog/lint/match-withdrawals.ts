import type { Skill } from "../../schema/manifest.ts";
import { isWithin } from "../base/paths.ts";
import { refersTo, skillRefOf, type Withdrawal } from "../model/publishing/withdrawals.ts";
import { storedReleasesOf } from "../model/shared-files.ts";
import type { LoadedTree } from "../read/load-tree.ts";
import type { ReadResult } from "../read/read-tree.ts";

/** A withdrawal, and what it may refer to. */
export interface MatchedWithdrawal {
  withdrawal: Withdrawal;
  /** Also true for a skill that is excluded, removed, unreadable or in an additional source. */
  namesSkill: boolean;
  /** All that the skills which it names have had. Undefined when that cannot be known. */
  releases?: Pick<Skill, "version" | "digest" | "path" | "shared">[];
}

/** Gives the same skills with all their past releases, if it can tell. */
export type AddPast = (skills: Skill[], loaded: LoadedTree) => Promise<Skill[] | undefined>;

/** Those of a config above the tree are left out, since they may be meant for another catalog. */
export async function matchWithdrawals(loaded: LoadedTree, reading: ReadResult, addPast?: AddPast) {
  const withdrawals = loaded.rules.settings.withdrawals.filter(({ file }) => !file.startsWith("../"));
  const isNamedBy = (withdrawal: Withdrawal) => (skill: Skill) => refersTo(withdrawal, skillRefOf(skill));
  const named = [...reading.skills, ...reading.withheld].filter((skill) =>
    withdrawals.some((each) => isNamedBy(each)(skill)),
  );
  const withPast = addPast && named.length > 0 ? await addPast(named, loaded) : named;
  return withdrawals.map((withdrawal): MatchedWithdrawal => {
    const isElsewhere = withdrawal.ids.some(
      (id) => id.includes("/") && loaded.scopes.some((scope) => isWithin(id, scope)),
    );
    const hasFolder = loaded.skillPaths.some((path) => refersTo(withdrawal, { ids: [], paths: [path] }));
    const releases = withPast?.filter(isNamedBy(withdrawal)).flatMap(storedReleasesOf);
    const namesSkill = Boolean(withdrawal.isRemoved) || isElsewhere || hasFolder || named.some(isNamedBy(withdrawal));
    return { withdrawal, namesSkill, releases };
  });
}
