// Finds a restricted source in the other sources, by where it lies and by what it says. So another spelling of its
// address, another ref, a copy or a build does not open it.

import type { Release, Skill } from "../../../schema/manifest.ts";
import { nameOf } from "../../../schema/names.ts";
import { ancestorsOf, baseName, isWithin, joinPath } from "../../base/paths.ts";
import { counted } from "../../base/text.ts";
import { entryOf } from "../../model/catalog.ts";
import { isMarkerPath } from "../../model/markers.ts";
import { storedReleasesOf } from "../../model/shared-files.ts";
import type { OpenSource, SourceSpec } from "../source.ts";
import { addressOf, liesIn, type Place, placeOfUpstream, placesOf, type Roots, rootsOf } from "./places.ts";
import { takeOut } from "./take-out.ts";

export interface RestrictedSource {
  spec: SourceSpec;
  /** As it is now, or as it last was. Absent if it has never been read. */
  source?: OpenSource;
  /** Why it could not be read. */
  failure?: unknown;
  /** It was not tried, since its config's sources are ignored. */
  isUnread?: boolean;
}

interface Overlap {
  /** Without what is restricted, or may be. */
  source: OpenSource;
  warning?: string;
  /** It is not certain how much is restricted, so nothing may be built. */
  isUnclear?: boolean;
}

interface Located {
  source: OpenSource;
  spec: SourceSpec;
  places: Place[];
  roots: Roots;
}

export async function withoutRestricted(
  source: OpenSource,
  spec: SourceSpec,
  restricted: RestrictedSource,
): Promise<Overlap> {
  const [places, roots, theirs] = await Promise.all([placesOf(spec), rootsOf(source, spec), placesOf(restricted.spec)]);
  // Another branch can be a source of its own, but a restricted folder is so on every branch.
  const folders = theirs.filter(({ path }) => path || spec.ref === restricted.spec.ref);
  const isInFolder = (path: string, scope?: string) => roots(scope).some((root) => liesIn(folders, root, path));
  const isInside = places.some((place) => liesIn(folders, place));
  // A restricted source loses only the folder of another that lies inside it.
  if (spec.groups) return { source: isInside ? source : takeOut(source, isInFolder) };

  const own = { source, spec, places, roots };
  const subject = spec.scope ? `The source ${spec.scope}` : "The first source";
  const other = restricted.spec.scope ? `the restricted source ${restricted.spec.scope}` : "a restricted source";
  if (mayHaveMovedInto(own, restricted, theirs)) {
    const warning = `${subject} is left out, since it may hold ${other}, which cannot be found.`;
    return { source: takeOut(source, () => true), warning, isUnclear: true };
  }

  const { skills } = source.manifest;
  const name = folderNameOf(restricted, theirs);
  const namesakeAbove = ({ path }: Skill) =>
    // A source that was not read may be one skill's folder.
    [...ancestorsOf(restricted.source || !theirs[0]?.path ? path : `${path}/`)].find(
      (above) => baseName(above).toLowerCase() === name,
    );
  const copies = (await copiesIn(own, restricted, namesakeAbove)).filter(
    ({ skill }) => !isInFolder(skill.path, skill.scope),
  );
  // In a copy of the whole folder, the other skills may be newer, or edited past recognition.
  const suspects = restricted.failure || restricted.isUnread ? skills : copies.map(({ skill }) => skill);
  const copiedFolders = [...new Set(suspects.flatMap((skill) => namesakeAbove(skill) ?? []))];
  const strays = copies.filter(({ skill }) => namesakeAbove(skill) === undefined);
  const isWholeCopy = spec.scope !== undefined && strays.some(({ skill, original }) => skill.path === original.path);
  const vendored = skills.filter(
    ({ upstream }) => restricted.isUnread && upstream && liesIn(theirs, placeOfUpstream(upstream)),
  );
  const copied = [
    ...copiedFolders,
    ...vendored.map(({ path }) => path),
    ...(isWholeCopy ? [""] : strays.map(({ skill }) => skill.path)),
  ];

  const isRestricted = (path: string, scope?: string) =>
    isInFolder(path, scope) || copied.some((folder) => isWithin(path, folder));
  const secrets = restricted.source?.manifest.skills.filter(({ upstream }) => !upstream);
  const rest = takeOut(source, isRestricted, secrets);
  if (rest === source) return { source };
  const lost = skills.length - rest.manifest.skills.length;
  const outcome = `so it is served without ${lost > 0 ? counted(lost, "skill") : "the files that both have"}`;
  const isUnclear = strays.length > 0 || isInside || (lost > 0 && lost === skills.length && spec.scope !== undefined);
  if (!isUnclear) return { source: rest, warning: `${subject} overlaps ${other}, ${outcome}.` };
  const example = strays[0] ? `: both have ${strays[0].skill.id}` : "";
  return { source: rest, warning: `${subject} cannot be told apart from ${other}${example}.`, isUnclear };
}

/** Whether a restricted source that could not be read just now may lie in this one, under another name. */
function mayHaveMovedInto(
  own: Located,
  { spec, source, failure }: RestrictedSource,
  theirs: readonly Place[],
): boolean {
  const { tree, manifest } = own.source;
  if ((source && !source.stale) || manifest.skills.length === 0) return false;
  // If its folder belongs in this tree, the tree shows whether it is still there.
  for (const folder of theirs.filter(({ path }) => path).map((place) => addressOf(place))) {
    const root = own.roots().find((each) => isWithin(folder, addressOf(each)));
    if (!root || !tree) continue;
    const isThere = tree.files.some(({ path }) => isMarkerPath(path) && isWithin(addressOf(root, path), folder));
    const isOnOtherBranch = !failure && spec.ref !== undefined && spec.ref !== own.spec.ref;
    return !isThere && !isOnOtherBranch;
  }
  if (!failure) return false;
  const places = [...own.places, ...manifest.sources.flatMap(({ scope }) => own.roots(scope))];
  const isRelated = places.some(
    ({ repository }) => repository && theirs.some((their) => their.repository === repository),
  );
  // An additional source that is from no known repository could be a copy of anything.
  const isOfUnknownOrigin = own.spec.scope !== undefined && !own.roots().some(({ repository }) => repository);
  return isRelated || isOfUnknownOrigin;
}

/**
 * The skills that are some version of a restricted one. They have its SKILL.md, its name and description, its place, or
 * its name in a folder that is named like the restricted source.
 */
async function copiesIn(
  own: Located,
  { source, spec }: RestrictedSource,
  namesakeAbove: (skill: Skill) => string | undefined,
) {
  if (!source) return [];
  const signsOf = (skill: Skill, release: Skill | Release, roots: Roots) => [
    entryOf(release).digest,
    `${nameOf(skill.id)} ${release.description}`,
    ...roots(skill.scope).map((root) => addressOf(root, skill.path)),
  ];
  const roots = await rootsOf(source, spec);
  const originals = new Map<string, Skill>();
  for (const skill of source.manifest.skills) {
    originals.set(nameOf(skill.id), skill);
    for (const sign of storedReleasesOf(skill).flatMap((release) => signsOf(skill, release, roots)))
      originals.set(sign, skill);
  }
  return own.source.manifest.skills.flatMap((skill) => {
    const byName = namesakeAbove(skill) === undefined ? [] : [nameOf(skill.id)];
    const [original] = [...signsOf(skill, skill, own.roots), ...byName].flatMap((sign) => originals.get(sign) ?? []);
    // A team that vendors a public skill does not make it secret.
    return original && (!original.upstream || skill.upstream) ? { skill, original } : [];
  });
}

/** What its folder or repository is called. Names that public ones often have too are passed over. */
function folderNameOf({ source }: RestrictedSource, [place]: readonly Place[]): string | undefined {
  const builtFrom = source && !source.tree ? source.manifest.sources[0]?.path : undefined;
  const path = builtFrom ?? joinPath(baseName(place?.repository ?? ""), place?.path ?? "");
  const names = path.normalize().toLowerCase().split("/");
  return names.findLast((name) => !/^(skills|plugins|src|\..*|)$/.test(name));
}
