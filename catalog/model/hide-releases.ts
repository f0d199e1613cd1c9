import type { Finding } from "../../schema/finding.ts";
import type { Inclusion, Manifest, Release, Skill, Unavailable } from "../../schema/manifest.ts";
import { digestOfFiles } from "../base/digest.ts";
import { joinPath } from "../base/paths.ts";
import { type Hidden, PublishRules } from "./published.ts";
import { atRelease } from "./resolve.ts";
import { isSameLabel } from "./versions.ts";
import { names, skillRefOf, type Withdrawal, withRangeSpelledOut } from "./withdrawals.ts";

type Listing = Pick<Manifest, "skills" | "unavailable">;
type AnyRelease = Skill | Release;
type InclusionCheck = (included: Inclusion & { findings?: Finding[] }) => Hidden | undefined;

/** Takes withdrawn and withheld releases out of a manifest, and their files out of the skills that include them. */
export function hideReleases<Whole extends Listing>(
  manifest: Whole,
  written: readonly Withdrawal[],
  warn?: (text: string) => void,
): Omit<Whole, keyof Listing> & Listing {
  const withdrawals = written.map((each) => withRangeSpelledOut(each, versionsNamedBy(each, manifest)));
  const { whyHidden, whyIncludedIsHidden } = checksFor(manifest.skills, new PublishRules({ withdrawals }));

  const entries = withdrawals.flatMap((withdrawal) => entriesFor(withdrawal, manifest.skills));
  const skills = manifest.skills.flatMap((skill): Skill | [] => {
    const { id, path } = skill;
    const hidden = whyHidden(skill, skill);
    if (hidden?.cause === "withheld") {
      entries.push({ id, path, ...hidden });
      return [];
    }
    const isKept = (release: AnyRelease) => {
      const why = release === skill ? hidden : whyHidden(skill, release);
      const { version, digest } = release;
      if (why && version !== undefined) entries.push({ id, path, version, digest, ...why });
      return !why;
    };
    const trimmed = <Any extends AnyRelease>(release: Any) => withoutHiddenFiles(release, whyIncludedIsHidden);
    const isPresentKept = isKept(skill);
    const releases = skill.releases?.filter(isKept).map(trimmed);
    if (isPresentKept) return { ...trimmed(skill), releases: releases?.length ? releases : undefined };

    const [newest, ...older] = releases ?? [];
    const outcome = newest ? `${newest.version} is served in its place` : "it has no other release to serve";
    const isWhollyWithdrawn = entries.some((entry) => entry.id === id && entry.version === undefined);
    const present = skill.version ? `version of ${id}, ${skill.version},` : `release of ${id}`;
    if (!isWhollyWithdrawn) warn?.(`The present ${present} is withdrawn: ${outcome}.`);
    if (!entries.some((entry) => entry.id === id)) entries.push({ id, path, ...(hidden as Hidden) });
    return newest ? { ...atRelease(skill, newest), releases: older } : [];
  });
  return { ...manifest, skills, unavailable: withoutRepeats([...(entries as Unavailable[]), ...manifest.unavailable]) };
}

function checksFor(skills: readonly Skill[], rules: PublishRules) {
  const askAbout = (skill: Skill, { version, digest, findings }: AnyRelease, isPast: boolean) =>
    rules.whyReleaseIsHidden({ ...skillRefOf(skill), version, digest, findings, isPast });
  const withdrawnByDigest = new Map<string, Hidden>();
  const whyIncludedIsHidden: InclusionCheck = ({ name, path, ...release }) =>
    withdrawnByDigest.get(release.digest) ?? rules.whyReleaseIsHidden({ ids: [name], paths: [path], ...release });

  // The same bytes are the same release, whichever skill has them.
  for (const skill of rules.settings.withdrawals.length > 0 ? skills : []) {
    for (const release of [skill, ...(skill.releases ?? [])]) {
      const states = [release, withoutHiddenFiles(release, whyIncludedIsHidden)];
      const hidden = states.map((state) => askAbout(skill, state, release !== skill)).find(Boolean);
      if (hidden?.cause === "withdrawn") withdrawnByDigest.set(release.digest, hidden);
    }
  }

  function whyHidden(skill: Skill, release: AnyRelease): Hidden | undefined {
    const ownerOfEntry = release.includes?.find(({ files }) => files.includes(release.entry));
    return (
      withdrawnByDigest.get(release.digest) ??
      (release.findings && askAbout(skill, release, release !== skill)) ??
      (ownerOfEntry && whyIncludedIsHidden(ownerOfEntry))
    );
  }
  return { whyHidden, whyIncludedIsHidden };
}

function withoutHiddenFiles<Any extends AnyRelease>(release: Any, whyHidden: InclusionCheck): Any {
  const hidden = release.includes?.filter(whyHidden) ?? [];
  if (hidden.length === 0) return release;
  const gone = new Set(hidden.flatMap(({ files }) => files));
  const goneInSource = new Set([...gone].map((path) => joinPath(release.path, path)));
  const files = release.files.filter(({ path }) => !gone.has(path));
  const notices = hidden.map(
    (included): Finding => ({
      rule: "quality/left-out",
      severity: "warning",
      file: joinPath(release.path, release.entry),
      line: 1,
      column: 1,
      message: `The files of ${included.name} are left out of this skill, since ${included.name} is ${whyHidden(included)?.cause}.`,
      hint: `Publish another release of ${included.name}, or take it out of this skill.`,
    }),
  );
  return {
    ...release,
    files,
    digest: digestOfFiles(files),
    includes: release.includes?.filter((included) => !hidden.includes(included)),
    findings: [...(release.findings ?? []).filter(({ file }) => !goneInSource.has(file)), ...notices],
    archive: undefined,
  };
}

function versionsNamedBy(withdrawal: Withdrawal, { skills, unavailable }: Listing): (string | undefined)[] {
  return [
    ...skills
      .filter((skill) => names(withdrawal, skillRefOf(skill)))
      .flatMap((skill) => [skill, ...(skill.releases ?? [])]),
    ...unavailable.filter(({ id, path = "" }) => names(withdrawal, { ids: [id], paths: [path] })),
  ].map(({ version }) => version);
}

/** A key is listed whole, since someone may have installed a release that the catalog no longer knows. */
function entriesFor(withdrawal: Withdrawal, skills: readonly Skill[]): (Omit<Unavailable, "cause"> & Hidden)[] {
  const { ids, formerIds, selector, reason } = withdrawal;
  const named = skills.filter((skill) => names(withdrawal, skillRefOf(skill)));
  const subjects = named.length > 0 ? named : [{ id: ids.at(-1) as string, path: undefined }];
  return subjects.map(({ id, path }) => {
    const otherIds = [...new Set([...ids, ...formerIds])].filter((other) => other !== id);
    return {
      id,
      formerIds: otherIds.length > 0 ? otherIds : undefined,
      path,
      version: selector,
      cause: "withdrawn",
      reason,
    };
  });
}

/** One entry for each id and version, with all that any of them knows. */
function withoutRepeats(entries: readonly Unavailable[]): Unavailable[] {
  const merged: Unavailable[] = [];
  for (const entry of entries) {
    const isSame = ({ id, version, cause }: Unavailable) =>
      cause === "withdrawn" && id === entry.id && (version === entry.version || isSameLabel(version, entry.version));
    const earlier = entry.cause === "withdrawn" ? merged.find(isSame) : undefined;
    if (earlier) earlier.digest ??= entry.digest;
    else merged.push({ ...entry });
  }
  return merged;
}
