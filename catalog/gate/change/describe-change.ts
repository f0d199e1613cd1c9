import type { Config } from "../../../schema/config.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { nameOf } from "../../../schema/names.ts";
import type { Change, Edit, Removal } from "../../lint/change.ts";
import type { LintResult } from "../../lint/lint-source.ts";
import { covers, skillRefOf } from "../../model/publishing/withdrawals.ts";
import { formerIdsOf, latestId } from "../../model/renames.ts";
import { isSameLabel } from "../../model/versions.ts";
import { findMentions } from "../mentions.ts";
import type { Base } from "./base.ts";
import { changedFiles, editedAmong, type Pair, type Present, statusOf } from "./pairs.ts";
import { entryPathOf, positionOfField } from "./positions.ts";
import { runEvals } from "./run-evals.ts";
import { isHigher, pastReleases } from "./versions.ts";

/** All that the `change` rules look at, but for additional sources. */
export async function describeChange(base: Base, pairs: Pair[], before: LintResult, after: LintResult) {
  return {
    config: after.config,
    edits: await editsIn(pairs, base, before, after),
    removals: await removalsIn(pairs, after),
    lapsedWithdrawals: lapsedWithdrawalsIn(pairs, after),
    ...(await checkDependents(before, after)),
    ...(await runEvals(pairs, before, after)),
  };
}

async function editsIn(pairs: Pair[], base: Base, past: LintResult, present: LintResult): Promise<Edit[]> {
  const edited = editedAmong(pairs).map((pair) => (keepsItsPast(pair, present.config) ? pair : { after: pair.after }));
  const releases = await pastReleases(edited, base.tip, present);
  // Lifting a withdrawal in the same change does not free its version.
  const withdrawals = [past, present]
    .flatMap(({ rules }) => rules.settings.withdrawals)
    .filter(({ selector }) => selector);
  const renamed = formerIdsOf(present.config);
  const edits: Edit[] = [];
  for (const { before, after } of edited) {
    const { id, version, digest } = after;
    const sameVersion = releases.get(id)?.find((release) => isSameLabel(release.version, version));
    const release = { ...skillRefOf({ ...after, formerIds: renamed.get(id) }), version, digest };
    edits.push({
      before,
      after,
      changedFiles: changedFiles(before?.files, after.files),
      versionAt: await positionOfField(present, after, "version"),
      isBumped: version !== undefined && (before?.version === undefined || isHigher(version, before.version)),
      isUpstreamCopy: present.vendored.get(after.path)?.digest === digest,
      sameVersion: sameVersion?.digest === digest ? undefined : sameVersion,
      isWithdrawn: withdrawals.some((withdrawal) => covers(withdrawal, release)),
    });
  }
  return edits;
}

function keepsItsPast({ before, after }: Present, config: Config): boolean {
  return !before || statusOf({ before, after }) !== "renamed" || latestId(before.id, config) === after.id;
}

async function removalsIn(pairs: Pair[], linted: LintResult): Promise<Removal[]> {
  const present = new Set(pairs.flatMap(({ after }) => after?.id ?? []));
  // A skill that cannot be read already has a finding from the reader.
  const unreadable = new Set(linted.reading.unreadable.map(({ id }) => id));
  const removals: Removal[] = [];
  for (const pair of pairs) {
    const { before, after } = pair;
    if (!before || present.has(before.id) || unreadable.has(nameOf(before.id))) continue;
    // When a namesake comes or goes, an id gains or loses a folder. The old one may still lead to the skill.
    if (after && statusOf(pair) !== "renamed" && linted.served().resolver.find(before.id)?.id === after.id) continue;
    removals.push({
      id: before.id,
      at: after ? await positionOfField(linted, after, "name") : { file: entryPathOf(before) },
      successor: after?.id,
      isRedirected: present.has(latestId(before.id, linted.config)),
    });
  }
  return removals;
}

function lapsedWithdrawalsIn(pairs: Pair[], { rules, inConfig }: LintResult): Change["lapsedWithdrawals"] {
  const { withdrawals } = rules.settings;
  const withdrawalOf = (skill: Skill) => withdrawals.find((each) => covers(each, { ...skill, ...skillRefOf(skill) }));
  return pairs.flatMap(({ before, after }) => {
    if (!before?.shared || before.digest !== after?.digest) return [];
    const lapsed = withdrawalOf(before);
    if (!lapsed || withdrawalOf(after)) return [];
    const { key, file } = lapsed;
    return { at: inConfig(["withdrawn", key], "key", file), key, id: after.id, digest: after.digest };
  });
}

/** What a change does to the skills that rely on others. */
async function checkDependents(past: LintResult, present: LintResult) {
  const [before, after] = [past.served(), present.served()];
  const brokenRequirements: Change["brokenRequirements"] = [];
  for (const skill of after.skills) {
    const wasMet = new Set(before.requirementsOf(skill).flatMap(({ written, problem }) => (problem ? [] : written)));
    for (const { written, problem } of after.requirementsOf(skill)) {
      if (!problem || !wasMet.has(written)) continue;
      const at = await positionOfField(present, skill, "requires");
      brokenRequirements.push({ at, by: skill.id, written, problem });
    }
  }

  // An id changes when a namesake comes or goes, while the skill stays where it was.
  const paths = new Set(after.skills.map(({ id, path }) => `${nameOf(id)} ${path}`));
  const isGone = ({ id, path }: Skill) => !after.resolver.find(id) && !paths.has(`${nameOf(id)} ${path}`);
  const gone = new Set(before.skills.filter(isGone));
  const mentions = gone.size > 0 ? await findMentions(after.skills, present, before) : [];
  const lostMentions = mentions
    .filter(({ by, skill }) => gone.has(skill) && !before.requirementsOf(by).some(({ id }) => id === skill.id))
    .map(({ at, by, skill }) => ({ at, by: by.id, id: skill.id }));
  return { brokenRequirements, lostMentions };
}
