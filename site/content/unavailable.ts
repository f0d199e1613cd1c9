import { groupBy } from "../../catalog/base/collections.ts";
import { explainUnavailable } from "../../catalog/model/resolve.ts";
import { toSemver } from "../../catalog/model/versions.ts";
import type { Skill, Unavailable } from "../../schema/manifest.ts";

/** The entries of one skill that have one reason. The first speaks for the others. */
export type Reason = [Unavailable, ...Unavailable[]];

/** A manifest lists a withdrawn skill or range, and again each release of it. */
export function byReason(entries: readonly Unavailable[]): Reason[] {
  const groups = groupBy(entries, ({ id, cause, reason }) => JSON.stringify([id, cause, reason]));
  return [...groups.values()].map((group) => {
    const whole = group.find(({ version }) => version === undefined);
    return (whole ? [whole] : group) as Reason;
  });
}

export function explain([first, ...others]: Reason): string {
  const versions = new Intl.ListFormat("en").format(others.map(({ version = "" }) => version));
  return explainUnavailable(first) + (versions && ` The same goes for ${versions}.`);
}

/** Why a skill's other releases are not served: those that are newer than the present one, and the rest. */
export function withdrawalsOf(present: Skill, entries: readonly Unavailable[]): Record<"newer" | "older", string[]> {
  const reasons = byReason(entries.filter(({ id, version }) => id === present.id && version !== undefined));
  const newer = reasons.filter((reason) => reason.some(({ version = "" }) => isNewer(version, present)));
  return { newer: newer.map(explain), older: reasons.filter((reason) => !newer.includes(reason)).map(explain) };
}

function isNewer(label: string, { version = "", standsInFor = "" }: Skill): boolean {
  // A release with no version is withdrawn by the start of its digest, or of its pin.
  if (label === standsInFor || [label, standsInFor].every((each) => each.startsWith("sha256:"))) return true;
  const [withdrawn, served] = [toSemver(label), toSemver(version)];
  return withdrawn !== null && served !== null && withdrawn.compare(served) > 0;
}
