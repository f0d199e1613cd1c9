import type { Manifest, Release, Skill, Unavailable } from "../../../schema/manifest.ts";
import { nameOf } from "../../../schema/names.ts";
import { indexBy, nonEmpty } from "../../base/collections.ts";
import { atRelease } from "../resolve.ts";
import { storedReleasesOf } from "../shared-files.ts";
import { isSameLabel } from "../versions.ts";
import { type Hidden, PublishRules } from "./published.ts";
import { ReleaseChecks } from "./release-checks.ts";
import {
  namesOf,
  refersTo,
  resolvedInPlugin,
  skillRefOf,
  type Withdrawal,
  withRangeSpelledOut,
} from "./withdrawals.ts";

type Listing = Pick<Manifest, "skills" | "unavailable"> & Partial<Pick<Manifest, "plugins" | "packs">>;

/** Takes withdrawn and withheld releases out of a manifest, and their files out of the skills that include them. */
export function hideReleases<Whole extends Listing>(
  manifest: Whole,
  written: readonly Withdrawal[],
  warn?: (text: string) => void,
): Omit<Whole, "skills" | "unavailable"> & Listing {
  const withName = indexBy(written.length > 0 ? manifest.skills : [], (skill) => namesOf(skillRefOf(skill)));
  const skillsOf = (each: Withdrawal) =>
    withName(each.ids.map(nameOf)).filter((skill) => refersTo(each, skillRefOf(skill)));
  const withdrawals = written
    .map((each) => resolvedInPlugin(each, manifest))
    .map((each) => withRangeSpelledOut(each, versionsNamedBy(each, skillsOf(each), manifest)));
  const checks = new ReleaseChecks(manifest.skills, new PublishRules({ withdrawals }));
  const entries = withdrawals.flatMap((each) => entriesFor(each, skillsOf(each)));
  const list = (entry: Omit<Unavailable, "cause" | "reason">, { cause, reason }: Hidden) =>
    entries.push({ ...entry, cause: cause === "withheld" ? cause : "withdrawn", reason });

  const skills = manifest.skills.flatMap((skill): Skill | [] => {
    const { id, path, version, digest } = skill;
    const hidden = checks.whyHidden(skill, skill);
    if (hidden?.cause === "withheld") {
      list({ id, path }, hidden);
      return [];
    }
    if (hidden && version !== undefined) list({ id, path, version, digest }, hidden);
    else if (hidden && !entries.some((entry) => entry.id === id)) list({ id, path, version: digest, digest }, hidden);

    const releases = (skill.releases ?? []).flatMap((release) => {
      const why = checks.whyHidden(skill, release);
      if (why) list({ id, path, version: release.version, digest: release.digest }, why);
      return why ? [] : checks.withoutHiddenFiles(skill, release);
    });
    if (!hidden) return { ...checks.withoutHiddenFiles(skill, skill), releases: nonEmpty(releases) };

    const [newest, ...older] = releases;
    const isWhollyWithdrawn = entries.some((entry) => entry.id === id && entry.version === undefined);
    if (!isWhollyWithdrawn) warn?.(describeStandIn(skill, newest));
    const { standsInFor = version ?? digest } = skill;
    return newest ? { ...atRelease(skill, newest), standsInFor, releases: older } : [];
  });
  const served = new Set(skills.map(({ id }) => id));
  // A plugin with no skill left is not listed, since its name and description would tell of hidden ones.
  const keep = <Group extends { skills: string[] }>(group: Group): Group[] =>
    [{ ...group, skills: group.skills.filter((id) => served.has(id)) }].filter((kept) => kept.skills.length > 0);
  const kept = manifest.plugins?.flatMap(keep);
  const packs = manifest.packs?.flatMap((pack) => (pack.plugin ? keep(pack) : pack));
  const plugins = kept && { plugins: nonEmpty(kept), packs };
  return { ...manifest, ...plugins, skills, unavailable: withoutRepeats([...entries, ...manifest.unavailable]) };
}

function describeStandIn({ id, version }: Skill, standIn: Release | undefined): string {
  const present = version ? `version of ${id}, ${version},` : `release of ${id}`;
  const outcome = standIn ? `${standIn.version} is served in its place` : "it has no other release to serve";
  return `The present ${present} is withdrawn: ${outcome}.`;
}

function versionsNamedBy(withdrawal: Withdrawal, named: readonly Skill[], { unavailable }: Listing) {
  return [
    ...named.flatMap(storedReleasesOf),
    ...unavailable.filter(({ id, path = "" }) => refersTo(withdrawal, { ids: [id], paths: [path] })),
  ].map(({ version }) => version);
}

/** A key is listed whole, since someone may have installed a release that the catalog no longer knows. */
function entriesFor(withdrawal: Withdrawal, named: readonly Skill[]): Unavailable[] {
  const { ids, formerIds, selector, reason } = withdrawal;
  const subjects = named.length > 0 || withdrawal.isPrivate ? named : [{ id: ids.at(-1) as string, path: undefined }];
  return subjects.map(({ id, path }) => {
    const otherIds = [...new Set([...ids, ...formerIds])].filter((other) => other !== id);
    return { id, formerIds: nonEmpty(otherIds), path, version: selector, cause: "withdrawn", reason };
  });
}

/** One entry for each id and version, with all that any of them knows. */
function withoutRepeats(entries: readonly Unavailable[]): Unavailable[] {
  const merged: Unavailable[] = [];
  for (const entry of entries) {
    const isSame = ({ id, version, cause }: Unavailable) =>
      cause === "withdrawn" && id === entry.id && (version === entry.version || isSameLabel(version, entry.version));
    const earlier = entry.cause === "withdrawn" ? merged.find(isSame) : undefined;
    if (!earlier) merged.push({ ...entry });
    // The release's own spelling of its version is the one in its address.
    else if (entry.digest && !earlier.digest) Object.assign(earlier, { version: entry.version, digest: entry.digest });
  }
  return merged;
}
