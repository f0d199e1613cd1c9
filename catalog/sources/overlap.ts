import { resolve } from "node:path";
import type { Manifest, Skill } from "../../schema/manifest.ts";
import { digestOf } from "../base/digest.ts";
import { realPath } from "../base/disk-paths.ts";
import { cleanPath, isWithin, joinPath } from "../base/paths.ts";
import { isUrl, webUrlOf } from "../base/repository-url.ts";
import { counted } from "../base/text.ts";
import type { OpenOptions, OpenSource, SourceSpec } from "./source.ts";

/** An unrestricted source may contain a restricted one, as a repository contains its folder. It loses those skills. */
export function withoutRestrictedSkills(
  source: OpenSource,
  spec: SourceSpec,
  restricted: readonly SourceSpec[],
  { onWarning }: OpenOptions,
): OpenSource {
  const { manifest, revision } = source;
  // Another branch of the same repository can be a source of its own, but a restricted folder is so on every branch.
  const addresses = restricted
    .flatMap(readingsOf)
    .filter(({ ref, path }) => path || ref === spec.ref)
    .map(({ location, path }) => addressOf(location, path));
  if (addresses.length === 0) return source;

  const overlaps = (root: string) => addresses.some((address) => isWithin(address, root) || isWithin(root, address));
  const hidden = new Set<string>();
  for (const { scope, repository, path } of manifest.sources) {
    const urls = [repository, spec.location].flatMap((location) => (location && isUrl(location) ? location : []));
    const roots = [...urls.map((url) => addressOf(url, path)), ...(source.folder ? [addressOf(source.folder)] : [])];
    for (const root of roots.filter(overlaps)) {
      const isRestricted = (path: string) => addresses.some((address) => isWithin(`${root}/${path}`, address));
      for (const skill of manifest.skills)
        if (skill.scope === scope && pathsOf(skill).some(isRestricted)) hidden.add(skill.id);
      for (const { id, path } of manifest.unavailable) if (path !== undefined && isRestricted(path)) hidden.add(id);
    }
  }
  if (hidden.size === 0) return source;
  const owner = spec.scope ?? "The first source";
  onWarning?.(`${owner} overlaps a source with "groups", so it is served without ${counted(hidden.size, "skill")}.`);
  return { ...source, manifest: withoutSkills(manifest, hidden), revision: digestOf(`${revision} ${[...hidden]}`) };
}

/** The address of a page does not say where its branch ends, so it restricts each folder that it could mean. */
function readingsOf(spec: SourceSpec): SourceSpec[] {
  const parts = spec.page?.refAndPath.split("/") ?? [];
  const splits = parts.map((_, at) => ({
    ...spec,
    ref: spec.ref ?? parts.slice(0, at + 1).join("/"),
    path: spec.path ?? parts.slice(at + 1).join("/"),
  }));
  return parts.length > 1 ? splits : [spec, ...splits];
}

/** Of every file that the skill publishes, from the top of its source. */
function pathsOf(skill: Skill): string[] {
  return [skill, ...(skill.releases ?? [])].flatMap(({ path: folder, files, shared = [] }) => [
    ...files.map(({ path }) => joinPath(folder, path)),
    ...shared.map(({ path }) => path),
  ]);
}

function withoutSkills(manifest: Manifest, hidden: ReadonlySet<string>): Manifest {
  const isShown = (id: string) => !hidden.has(id);
  const withShownSkills = <Entry extends { skills: string[] }>(entries: Entry[]) =>
    entries
      .map((entry) => ({ ...entry, skills: entry.skills.filter(isShown) }))
      .filter(({ skills }) => skills.length > 0);
  return {
    ...manifest,
    search: undefined,
    featured: manifest.featured.filter(isShown),
    packs: withShownSkills(manifest.packs),
    plugins: manifest.plugins && withShownSkills(manifest.plugins),
    unavailable: manifest.unavailable.filter(({ id }) => isShown(id)),
    skills: manifest.skills.filter(({ id }) => isShown(id)),
  };
}

/** One spelling of a folder on disk or in a repository, so that two can be compared. */
function addressOf(location: string, path = ""): string {
  return cleanPath(isUrl(location) ? `${webUrlOf(location) ?? location}/${path}` : realPath(resolve(location, path)));
}
