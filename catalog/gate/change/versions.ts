import type { Release, Skill } from "../../../schema/manifest.ts";
import { groupBy } from "../../base/collections.ts";
import type { GitLocation } from "../../git/index.ts";
import { findReleases } from "../../history/find-releases.ts";
import { Timeline } from "../../history/timeline.ts";
import { RulePolicy } from "../../model/rule-policy.ts";
import { toSemver } from "../../model/versions.ts";
import type { LoadedTree } from "../../read/load-tree.ts";
import type { Present } from "./pairs.ts";
import { entryPathOf } from "./positions.ts";

const byNumbers = new Intl.Collator("en", { numeric: true });

/** Labels that are not numbers have no order, so any other one will do. */
export function isHigher(label: string, previous: string): boolean {
  const [version, previousVersion] = [toSemver(label), toSemver(previous)];
  if (!version || !previousVersion) return label !== previous;
  // Semver cannot tell 1.2.3.4 from 1.2.3.5, or 1.0a from 1.0b.
  return (version.compare(previousVersion) || byNumbers.compare(normalized(label), normalized(previous))) > 0;
}

function normalized(label: string): string {
  return label.replace(/^v|\+.*/gi, "").replace(/(\.0){1,3}(?=$|-)/, "");
}

/** Every label that each labelled skill has carried on the way to `tip`, whether or not `history` publishes it. */
export async function pastReleases(
  edited: Present[],
  tip: GitLocation,
  { config, rules }: Pick<LoadedTree, "config" | "rules">,
): Promise<Map<string, Release[]>> {
  const labelled = edited.filter(({ after }) => after.version);
  if (labelled.length === 0) return new Map();
  const added = labelled.flatMap(({ before, after }) => (before ? [] : after));
  const toTip = await Timeline.read(tip);
  const searches = [{ git: tip, skills: labelled.map(({ after }) => after) }, ...beforeDeletion(added, tip, toTip)];
  const checks = { policy: new RulePolicy(config), rules: [] };
  const found = new Map<string, Release[]>();
  for (const { git, skills } of searches) {
    // With no label of their own, even the state at that commit is among their past releases.
    const unlabelled = skills.map((skill) => ({ ...skill, version: undefined, uncommitted: true }));
    const timeline = git === tip ? toTip : await Timeline.read(git);
    const past = await findReleases(unlabelled, { config, rules, checks, timeline }, () => true);
    for (const { id, releases = [] } of past.skills) found.set(id, [...(found.get(id) ?? []), ...releases]);
  }
  return found;
}

/** Pins outlive a deletion. For skills that take a deleted one's place: the last commit that still had it. */
function beforeDeletion(added: Skill[], tip: GitLocation, { commits, changes }: Timeline) {
  const lastSeen = new Map(changes.filter(({ oid }) => !oid).map(({ path, time }) => [path, commits[time - 1]?.hash]));
  return [...groupBy(added, (skill) => lastSeen.get(entryPathOf(skill)))].flatMap(([commit, skills]) =>
    commit ? { git: { ...tip, commit }, skills } : [],
  );
}
