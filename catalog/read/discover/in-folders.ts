import type { Finding } from "../../../schema/finding.ts";
import { isArchive, SKILL_FILE } from "../../../schema/names.ts";
import { groupBy } from "../../base/collections.ts";
import { ancestorsOf, baseName, cleanPath, depthOf, isWithin, joinPath, parentOf } from "../../base/paths.ts";
import { compareText } from "../../base/text.ts";
import { findingOf } from "../../model/finding.ts";
import { isMarker, isSkillFile } from "../../model/markers.ts";
import type { TreeFile } from "../../tree/index.ts";
import { leftOut, submodule, unreadable } from "../lint-rules/reader-rules.ts";
import type { PublishedTree } from "../publishing/published-tree.ts";
import { instructionsTooLong, type ListedFile, listSkillFiles, unfollowedLink } from "./skill-files.ts";

const FIXTURE_FOLDER = /(^|\/)(_*(test[-_]?)?fixtures?_*|test[-_]?data)\//i;
const MISNAMED_SKILL_FILE =
  /(^|\/)([Ss]kill|SKILL)\.(md\.(txt|md)|md[. ]|markdown)$|(^|\/)SKILL(\.mdx|\.txt)?$|\/SKILLS\.md$/;
const FOR_GITHUB = /(^|\/)\.github\/(workflows|ISSUE_TEMPLATE|DISCUSSION_TEMPLATE)\/skill\.ya?ml$/;

/** A folder that looks like a skill. Nothing of it has been read yet. */
export interface Candidate {
  /** In the source. Inside an archive, the archive's path comes first. */
  path: string;
  /** What the name must match. The root of a repository or an archive has none. */
  folderName?: string;
  /** It lies in the folder of another skill, other than one at the top of the source. */
  isNested?: boolean;
  archive?: string;
  /** The file that makes it a skill, as a path in the source. */
  marker: string;
  files: ListedFile[];
  findings: Finding[];
  /** Of an archive: whether it holds anything that is hidden. */
  hasHiddenFiles?: boolean;
  /** Why it must not be read. */
  refusal?: string;
}

/** The skill folders and the archives below `paths`, and a finding for each thing passed over. */
export function discover(published: PublishedTree, paths: readonly string[] = [""]) {
  const scopes = withLinkTargets(published, paths.map(cleanPath));
  const inScope = (path: string) => scopes.some((scope) => isWithin(path, scope));
  // Naming a fixture folder in `paths` opts in to it.
  const isFixture = (path: string) =>
    scopes.every((scope) => !isWithin(path, scope) || FIXTURE_FOLDER.test(path.slice(scope.length)));

  const markers = withoutAliases(published, [...published.folders()].filter(inScope)).filter(
    (path) => !FOR_GITHUB.test(path),
  );
  const roots = new Set(markers.map(parentOf));
  const isLoose = (path: string) => inScope(path) && ![...ancestorsOf(path)].some((folder) => roots.has(folder));
  const loose = [...published.files.values()].filter(({ path }) => isLoose(path) && !isFixture(path));

  const candidates = markers.filter((path) => !isFixture(parentOf(path))).map((path) => candidateAt(published, path));
  const archives: TreeFile[] = loose.filter(({ path }) => isArchive(path));
  const findings = [
    ...markers.filter((path) => isFixture(parentOf(path))).map(fixtureFinding),
    ...loose.filter(({ path }) => MISNAMED_SKILL_FILE.test(path)).map(misnamedFinding),
    ...[...published.links.keys()]
      .filter((link) => isLoose(link) && published.resolve(link) === undefined)
      .map((link) => unfollowedLink(published, link)),
    ...published.submodules
      .filter((path) => inScope(path) || scopes.some((scope) => isWithin(scope, path)))
      .map((path) => submoduleFinding(published, path)),
    ...published.unreadable.filter(({ path }) => inScope(path)).map(unreadableFinding),
  ];
  return { candidates, archives, findings };
}

export function isInFixtures(skillFolder: string): boolean {
  return FIXTURE_FOLDER.test(skillFolder);
}

/** The other skills that hold files of these. One outside `paths` is not served, but may still be withdrawn. */
export function ownersOf(published: PublishedTree, candidates: readonly Candidate[]): Candidate[] {
  const known = new Set(candidates.map(({ path }) => path));
  const owners = candidates.flatMap(({ archive, files }) => (archive ? [] : files.flatMap(({ owner }) => owner ?? [])));
  const unknown = [...new Set(owners)].filter((folder) => !known.has(folder) && !isInFixtures(folder));
  return candidatesAt(published, unknown);
}

export function candidatesAt(published: PublishedTree, folders: string[]): Candidate[] {
  return withoutAliases(published, folders).map((marker) => candidateAt(published, marker));
}

/** A link below `paths` brings in what it points at. */
export function withLinkTargets(published: PublishedTree, paths: string[]): string[] {
  if (paths.includes("")) return paths;
  const links = [...published.links.keys()].filter((link) => paths.some((path) => isWithin(link, path)));
  const targets = [...paths, ...links].flatMap((path) => published.resolve(path) ?? []);
  return [...paths, ...targets.filter((target) => !paths.some((path) => path !== target && isWithin(path, target)))];
}

/** Each folder's marker file. Folders whose markers are links to one file are one skill. */
function withoutAliases(published: PublishedTree, folders: string[]): string[] {
  const markers = folders.flatMap((folder) => {
    const names = (published.namesIn(folder) ?? []).filter(isMarker).sort(compareText);
    const present = names.filter((name) => published.files.has(published.resolve(joinPath(folder, name)) ?? ""));
    const name = present.find(isSkillFile) ?? present[0];
    return name === undefined ? [] : [joinPath(folder, name)];
  });
  const byPreference = (a: string, b: string) =>
    Number(published.links.has(a)) - Number(published.links.has(b)) || comparePaths(a, b);
  const aliases = groupBy(markers.sort(byPreference), (marker) => published.resolve(marker));
  return [...aliases.values()].map(([preferred]) => preferred).sort(compareText);
}

/** Of several copies, the one to call the original: in plain sight before hidden, shallow before deep. */
export function comparePaths(a: string, b: string): number {
  return Number(isHidden(a)) - Number(isHidden(b)) || depthOf(a) - depthOf(b) || compareText(a, b);
}

const isHidden = (path: string) => path.startsWith(".") || path.includes("/.");

function candidateAt(published: PublishedTree, marker: string): Candidate {
  const path = parentOf(marker);
  const listed = listSkillFiles(published, path);
  const refusal = listed.refusal ?? instructionsTooLong(listed.files.find((file) => isSkillFile(file.path)));
  const isNested = Boolean(published.skillFolderOf(path));
  return { path, folderName: baseName(path) || undefined, isNested, marker, ...listed, refusal };
}

function fixtureFinding(file: string): Finding {
  return findingOf(leftOut, {
    file,
    cause: file.slice(0, file.search(FIXTURE_FOLDER) + 1),
    message: "This skill is not served: it is in a fixture folder.",
    hint: 'Add its folder to "paths" in skillquay.yaml to serve it, or to "exclude" to hear no more of it.',
  });
}

function misnamedFinding({ path }: TreeFile): Finding {
  return findingOf(leftOut, {
    file: path,
    message: `${baseName(path)} is not read as a skill.`,
    hint: `Rename it to ${SKILL_FILE}.`,
    omission: `it is not read as a skill unless it is called ${SKILL_FILE}`,
  });
}

function submoduleFinding(published: PublishedTree, file: string): Finding {
  return findingOf(submodule, {
    file,
    cause: parentOf(file),
    message: "This submodule is not fetched when the catalog is read from git, so its files are missing there.",
    hint: 'Add its repository to "sources" in skillquay.yaml, or its folder to "exclude".',
    omission: published.namesIn(file)?.length ? undefined : "it is a submodule that was not fetched",
  });
}

function unreadableFinding({ path, reason }: PublishedTree["unreadable"][number]): Finding {
  return findingOf(unreadable, {
    file: path,
    message: `This cannot be read (${reason}), so any skill or file in it is missing.`,
    hint: 'Check its permissions, its depth and that its name is UTF-8, or add it to "exclude" in skillquay.yaml.',
    omission: `it cannot be read (${reason})`,
  });
}
