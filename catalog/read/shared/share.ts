import type { Config } from "../../../schema/config.ts";
import type { Finding } from "../../../schema/finding.ts";
import type { Inclusion, SharedFile } from "../../../schema/manifest.ts";
import { groupBy, nonEmpty } from "../../base/collections.ts";
import { cleanPath, isWithin } from "../../base/paths.ts";
import { findingOf, inOrder } from "../../model/finding.ts";
import { withoutSharedFiles } from "../../model/shared-files.ts";
import type { FileLocation } from "../../tree/index.ts";
import { candidatesAt, withLinkTargets } from "../discover/in-folders.ts";
import { leftOut } from "../lint-rules/reader-rules.ts";
import type { PublishedTree } from "../publishing/published-tree.ts";
import { readRecords } from "../read-records.ts";
import { inclusionOf, type Owner, ownerOf, type SkillRecord } from "../skill-record.ts";
import { type Collected, Collector, type SharingContext } from "./collect.ts";

export function sharedFoldersOf({ shared }: Pick<Config, "shared">): string[] {
  // An accent can be typed in one way and stored in the other.
  return [...new Set(shared.map(cleanPath).flatMap((path) => [path, path.normalize("NFC"), path.normalize("NFD")]))];
}

/** A skill that `paths` leaves out lends no files, unless it is in a shared folder. */
export function isSearched(
  skillFolder: string,
  config: Pick<Config, "paths" | "shared">,
  published: PublishedTree,
): boolean {
  if (!config.paths) return true;
  const searched = withLinkTargets(published, config.paths.map(cleanPath));
  return [...searched, ...sharedFoldersOf(config)].some((folder) => isWithin(skillFolder, folder));
}

/** What a skill gains from the tree around it. */
interface Share {
  shared?: SharedFile[];
  /** The other skills that some of those files belong to. */
  includes: Inclusion[];
  findings: Finding[];
  locators: [digest: string, FileLocation][];
}

/** The shared files of these skills. */
export async function shareFiles(
  skills: readonly SkillRecord[],
  context: SharingContext,
): Promise<Map<SkillRecord, Share>> {
  const collector = new Collector(context);
  const collected = await collector.collect(skills);
  const folders = new Set([...collected.values()].flatMap(({ files }) => files.flatMap(({ owner }) => owner ?? [])));
  const records = await readOwners(folders, skills, context);
  // An owner may be withheld for one of its own shared files.
  const ofOwners = new Map([
    ...collected,
    ...(await collector.collect(records.filter((each) => !collected.has(each)))),
  ]);
  const owners = new Map(records.map((record) => [record.path, ownerOf(record, ofOwners.get(record)?.findings)]));
  return new Map([...collected].map(([skill, found]) => [skill, shareOf(skill, found, owners)]));
}

/** A skill that is not served, such as one outside a sub-folder, is read too: it may be withdrawn or withheld. */
async function readOwners(folders: Set<string>, known: readonly SkillRecord[], context: SharingContext) {
  const { published, policy, rules } = context;
  const records = known.filter(({ path, archive }) => !archive && folders.has(path));
  const read = new Set(records.map(({ path }) => path));
  const unread = [...folders].filter((folder) => !read.has(folder));
  const checks = { policy, rules, references: "all" } as const;
  for await (const { record } of readRecords(candidatesAt(published, unread), checks)) if (record) records.push(record);
  return records;
}

function shareOf(skill: SkillRecord, { files, findings }: Collected, owners: ReadonlyMap<string, Owner>): Share {
  // Of a skill that cannot be read, nobody can tell whether it is withdrawn.
  const unknown = files.filter(({ owner }) => owner !== undefined && !owners.has(owner));
  const kept = withoutSharedFiles(files, new Set(unknown.map(({ path }) => path)));
  const includes = [...groupBy(kept, ({ owner }) => owner)].flatMap(([folder, held]) => {
    const owner = folder === undefined ? undefined : owners.get(folder);
    return owner ? { ...inclusionOf(owner, []), shared: held.map(({ path }) => path) } : [];
  });
  const notices = [...new Set(unknown.map(({ owner }) => owner))].map((folder) =>
    findingOf(leftOut, {
      file: skill.namedAt.file,
      message: `The files that this skill names in ${folder} are not published with it: that skill cannot be read.`,
      hint: "Fix that skill first.",
      omission: `the files that it names in ${folder} are left out, since that skill cannot be read`,
    }),
  );
  return {
    shared: nonEmpty(kept.map(({ source, owner, ...file }) => file)),
    includes,
    findings: [...findings, ...notices],
    locators: kept.map(({ digest, source }) => [digest, source.locator]),
  };
}

/** A release with what it gains. */
export function withShare<Release extends { findings?: Finding[]; includes?: Inclusion[] }>(
  release: Release,
  share?: Share,
) {
  if (!share) return release;
  const findings = inOrder([...(release.findings ?? []), ...share.findings]);
  const includes = [...(release.includes ?? []), ...share.includes];
  return { ...release, shared: share.shared, findings: nonEmpty(findings), includes: nonEmpty(includes) };
}
