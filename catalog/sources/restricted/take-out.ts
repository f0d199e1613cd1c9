import type { Release, Skill, SkillFile } from "../../../schema/manifest.ts";
import { nonEmpty } from "../../base/collections.ts";
import { digestOf } from "../../base/digest.ts";
import { ancestorsOf, baseName, joinPath, pathBelow } from "../../base/paths.ts";
import { mapIds } from "../../model/map-ids.ts";
import { storedReleasesOf, withoutSharedFiles } from "../../model/shared-files.ts";
import { PublishedTree } from "../../read/publishing/published-tree.ts";
import type { OpenSource } from "../source.ts";

type IsRestricted = (path: string, scope?: string) => boolean;

/**
 * The source without what lies at restricted paths, and without the `secrets` where it has them as past releases or
 * shared files. The same object if it has none of that.
 */
export function takeOut(source: OpenSource, isAtPath: IsRestricted, secrets: readonly Skill[] = []): OpenSource {
  const { manifest, tree } = source;
  const links = tree?.links.length ? new PublishedTree(tree) : undefined;
  const isRestricted: IsRestricted = (path, scope) =>
    isAtPath(path, scope) || isAtPath(links?.resolve(path) ?? path, scope);
  const shown = releaseFilter(isRestricted, secrets);
  const skills = manifest.skills.flatMap((skill) => {
    const releases = skill.releases?.flatMap((past) => shown(past, skill));
    return shown(skill, skill).map((present) => ({ ...present, releases }));
  });
  const plugins = manifest.plugins?.map((plugin) => {
    const isHidden = (file: string) => isRestricted(file, plugin.scope);
    const unknown = plugin.capabilityFiles?.some(isHidden) && { capabilities: undefined, capabilityFiles: undefined };
    return { ...plugin, ...unknown, parts: plugin.parts.filter(({ file }) => !isHidden(file)) };
  });
  const sources = manifest.sources.map((record) => ({
    ...record,
    omissions: record.omissions?.filter(({ path }) => !isRestricted(path, record.scope)),
  }));

  const unserved = manifest.unavailable.filter(({ path }) => path !== undefined && isRestricted(path));
  const hidden = new Set([...manifest.skills, ...unserved].map(({ id }) => id));
  for (const { id } of skills) hidden.delete(id);
  const [before, after] = [manifest, { skills, plugins, sources }].map((each) =>
    JSON.stringify([each.skills, each.plugins, each.sources]),
  );
  if (hidden.size === 0 && before === after) return source;

  const rest = mapIds({ ...manifest, sources, plugins, skills }, (id) => (hidden.has(id) ? undefined : id));
  const revision = digestOf(source.revision + JSON.stringify(rest));
  return { ...source, manifest: rest, revision, hidesAll: skills.length === 0 };
}

/** A release is dropped if one of its own files is restricted. Otherwise it loses only shared files. */
function releaseFilter(isRestricted: IsRestricted, secrets: readonly Skill[]) {
  const files = secrets
    .flatMap(storedReleasesOf)
    .flatMap(({ path, files }) => files.map((file) => ({ ...file, path: joinPath(baseName(path), file.path) })));
  const digests = new Set(files.filter(({ size }) => size > 0).map(({ digest }) => digest));
  // A past release may have an earlier state of the file, from before its skill moved.
  const endings = new Set(files.map(({ path }) => path).filter((path) => path.includes("/")));
  const hasEnding = (path: string) => [...ancestorsOf(path)].some((above) => endings.has(pathBelow(path, above)));

  return <Any extends Skill | Release>(release: Any, skill: Skill): Any[] => {
    const { shared = [], includes } = release;
    const isPast = release !== skill;
    const isHidden = (path: string) => isRestricted(path, skill.scope);
    const ownPaths = [
      ...release.files.map(({ path }) => joinPath(release.path, path)),
      ...(includes ?? []).filter(({ files }) => files.length > 0).map(({ path }) => path),
    ];
    // A file that the skill still has unchanged, such as a licence, has not moved to the restricted one.
    const isKept = ({ path, digest }: SkillFile) =>
      path !== release.entry && skill.files.some((present) => present.path === path && present.digest === digest);
    const hasMoved = (file: SkillFile) => digests.has(file.digest) && !isKept(file);
    if (ownPaths.some(isHidden) || (isPast && release.files.some(hasMoved))) return [];

    const lost = shared.filter(
      ({ path, digest }) => isHidden(path) || digests.has(digest) || (isPast && hasEnding(path)),
    );
    if (lost.length === 0) return [release];
    const gone = new Set(lost.map(({ path }) => path));
    const rest = {
      shared: nonEmpty(withoutSharedFiles(shared, gone)),
      includes: includes?.filter((included) => !included.shared?.some((path) => gone.has(path))),
      findings: release.findings?.filter(({ file }) => !gone.has(file)),
      archive: undefined,
    };
    return [{ ...release, ...rest }];
  };
}
