import { existsSync } from "node:fs";
import type { FollowedCatalog, LockedSkill } from "../../../schema/lock.ts";
import { splitReference } from "../../../schema/names.ts";
import { groupBy } from "../../base/collections.ts";
import { UsageError, UserError } from "../../base/errors.ts";
import type { SourceOpener } from "../fetch/source-opener.ts";
import { HAS_LEFT } from "../fetch/withdrawals.ts";
import { type ChangeOptions, withInstallState } from "../lock/install-state.ts";
import { catalogKey, type Lock, readLock } from "../lock/lock-file.ts";
import { selectLocked } from "../lock/select.ts";
import type { Outcome, Success } from "../outcome.ts";
import { stateFolderOf } from "../target.ts";
import { runJobs } from "./jobs.ts";
import { installNewSkills } from "./new-skills.ts";
import { pruneDropped } from "./prune.ts";
import { installRequirements } from "./requirements.ts";
import { updateJobs } from "./update-skill.ts";

export interface UpdateOptions extends ChangeOptions {
  /** Follow this branch, tag or commit from now on. */
  ref?: string;
  /** Only the skills of the source that the operator named. */
  namedOnly?: boolean;
}

/** Updates the named skills and packs. With none named, it updates all, and installs what followed catalogs have gained. */
export async function updateSkills(opener: SourceOpener, references: readonly string[], options: UpdateOptions) {
  const { lockFile } = options.target;
  const versioned = references.find((reference) => splitReference(reference).version);
  if (versioned) throw new UsageError("update takes no version.", `To change it, run skillquay install ${versioned}.`);
  if (!existsSync(lockFile)) throw new UserError(`There is no ${lockFile}, so there is nothing to update.`);

  const { skills, catalogs } = readLock(lockFile);
  const isWhole = references.length === 0;
  const isChosen = ({ source }: Pick<LockedSkill, "source">) => !options.namedOnly || opener.isNamed(source);
  const withRef = <Entry extends FollowedCatalog>(entry: Entry) => ({ ...entry, ref: options.ref ?? entry.ref });
  const { selected, failures } = selectLocked(skills, isWhole ? [...skills.keys()] : references);
  const chosen = [...selected].filter(([, entry]) => isChosen(entry));
  const followed = isWhole ? [...catalogs.values()].filter(isChosen).map(withRef) : [];
  if (chosen.length < selected.size && (chosen.length + followed.length === 0 || !isWhole)) {
    const sources = [...new Set([...selected.values()].map(({ source }) => source))].join(", ");
    throw new UserError(
      `The lock has these skills from another source than --from names: ${sources}.`,
      "To change a skill's source, run skillquay install ID --from SOURCE.",
    );
  }

  const outcomes: Outcome[] = await withInstallState(options, async (state) => {
    for (const catalog of followed) state.catalogs.set(catalogKey(catalog), catalog);
    return isWhole ? pruneDropped(state, opener) : [];
  });
  outcomes.push(...(await runJobs(updateJobs(opener, skills, chosen, options.ref), options)));
  for (const group of [...oneMemberOfEachPack(skills, chosen, references).map(withRef), ...followed]) {
    outcomes.push(...(await installNewSkills(opener, group, outcomes, options)));
  }
  const installed = outcomes.filter(
    (each): each is Success & { after: LockedSkill } => "after" in each && !!each.after,
  );
  for (const group of groupBy(installed, ({ after }) => catalogKey(after)).values()) {
    // A source that fails is reported by the skills' own updates.
    const catalog = await opener.openLocked(group[0].after).catch(() => undefined);
    if (catalog) outcomes.push(...(await installRequirements(catalog, group, options)));
  }
  return [...outcomes, ...failures];
}

function oneMemberOfEachPack(skills: Lock["skills"], chosen: [string, LockedSkill][], references: readonly string[]) {
  // To name one member is not to ask for the pack.
  const packNames = references.filter((reference) => !skills.has(reference.toLowerCase()));
  const inPacks = references.length > 0 ? selectLocked(skills, packNames).selected : skills;
  const members = chosen.flatMap(([id, entry]) => (entry.pack && inPacks.has(id) ? entry : []));
  return [...groupBy(members, ({ pack }) => pack).values()].map(([member]) => member);
}

/** A dry run of an update. `due` holds what it would change, and what someone has to look at. */
export async function checkForUpdates(opener: SourceOpener, references: readonly string[], options: UpdateOptions) {
  // Nothing was ever installed in a fresh clone, so there only the lock can be behind.
  const isFreshClone = !existsSync(stateFolderOf(options.target));
  const outcomes = (await updateSkills(opener, references, { ...options, dryRun: true })).map((outcome): Outcome => {
    const isOnlyMissing = isFreshClone && outcome.status === "installed" && outcome.before;
    return isOnlyMissing ? { ...outcome, status: "unchanged", folders: ["the lock"] } : outcome;
  });
  const isDue = (outcome: Outcome) =>
    outcome.status === "kept" ? outcome.reason === HAS_LEFT : !["unchanged", "skipped"].includes(outcome.status);
  return { outcomes, due: outcomes.filter(isDue) };
}
