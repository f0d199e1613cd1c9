import type { Content, Manifest } from "../../schema/manifest.ts";
import { groupBy, nonEmpty } from "../base/collections.ts";
import { digestOf } from "../base/digest.ts";
import { joinPath } from "../base/paths.ts";
import { webUrlOf } from "../base/repository-url.ts";
import { compareText } from "../base/text.ts";
import type { Snapshot } from "../model/catalog.ts";
import { allFilesOf } from "../model/disk-layout.ts";
import { mapIds } from "../model/map-ids.ts";
import { storedReleasesOf } from "../model/shared-files.ts";
import type { Additional } from "./open-additional.ts";
import type { OpenSource } from "./source.ts";

/** The first source, with each additional one added under its scope. The catalog's identity is the first's. */
export function merge(first: OpenSource, additional: readonly Additional[]): Snapshot {
  if (additional.length === 0) return first;
  const snapshots = [first, ...additional.map(({ snapshot }) => snapshot)];
  const scopes = additional.map(({ spec }) => spec.scope);
  const scoped = additional.map(({ spec, snapshot }) => inScope(withOwnRepository(snapshot, first), spec.scope));
  const manifests = [first.manifest, ...scoped];
  const skills = manifests.flatMap((manifest) => manifest.skills).sort((a, b) => compareText(a.id, b.id));
  const staleSources = snapshots.flatMap(({ stale }, at) => (stale ? [[scopes[at - 1] ?? "", stale] as const] : []));

  return {
    manifest: {
      ...first.manifest,
      search: undefined,
      sources: manifests.flatMap((manifest) => manifest.sources),
      packs: manifests.flatMap((manifest) => manifest.packs),
      plugins: nonEmpty(manifests.flatMap((manifest) => manifest.plugins ?? [])),
      unavailable: manifests.flatMap((manifest) => manifest.unavailable),
      skills,
    },
    revision: digestOf(JSON.stringify([snapshots.map(({ revision }) => revision), scopes])),
    hidesAll: snapshots.some(({ hidesAll }) => hidesAll),
    stale: staleSources.map(([, reason]) => reason).join(" ") || undefined,
    staleByScope: new Map(staleSources),
    groupsByScope: new Map(additional.map(({ spec }) => [spec.scope, spec.groups])),
    read: routedByDigest(first, snapshots.slice(1)),
  };
}

/** Two sources' configs do not tell whether they are in one repository, and neither do their commits. */
function withOwnRepository({ manifest, git }: OpenSource, first: OpenSource): Manifest {
  const [own, ...others] = manifest.sources;
  if (!own || !git) return manifest;
  const { repository = own.repository, branch = own.branch } = first.manifest;
  const isFolderOfFirst = git.repository === first.git?.repository && git.commit === first.git.commit;
  if (isFolderOfFirst) return { ...manifest, sources: [{ ...own, repository, branch }, ...others] };

  // A fork has a copy of the config, which still names the original.
  const firstUrls = [first.manifest.repository, first.git?.remote].flatMap((remote = "") => webUrlOf(remote) ?? []);
  const isFirsts = (remote = "") => firstUrls.includes(webUrlOf(remote) ?? "");
  if (!git.remote || isFirsts(git.remote) || !isFirsts(own.repository)) return manifest;
  return { ...manifest, sources: [{ ...own, repository: git.remote, branch: git.branch ?? own.branch }, ...others] };
}

function inScope(manifest: Manifest, scope: string): Manifest {
  const scoped = (id = "") => joinPath(scope, id);
  const { sources, packs, plugins, unavailable, skills, ...rest } = mapIds(manifest, scoped);
  return {
    ...rest,
    sources: sources.map((source) => ({ ...source, scope: scoped(source.scope) })),
    packs: packs.map((pack) => ({ ...pack, name: scoped(pack.name) })),
    plugins: plugins?.map((plugin) => ({ ...plugin, id: scoped(plugin.id), scope: scoped(plugin.scope) })),
    unavailable: unavailable.map((entry) => ({ ...entry, formerIds: entry.formerIds?.map(scoped) })),
    skills: skills.map(({ deprecated, ...skill }) => ({
      ...skill,
      scope: scoped(skill.scope),
      formerIds: skill.formerIds?.map(scoped),
      deprecated: deprecated && { ...deprecated, successor: deprecated.successor && scoped(deprecated.successor) },
    })),
  };
}

function routedByDigest(first: Snapshot, additional: Snapshot[]): Snapshot["read"] {
  const holders = new Map<string, Snapshot>();
  // The first source is entered last, so that no other can answer for its files.
  for (const snapshot of [first, ...additional].reverse()) {
    for (const { digest } of snapshot.manifest.skills.flatMap(storedReleasesOf).flatMap(allFilesOf))
      holders.set(digest, snapshot);
  }
  return async (files: readonly Content[]) => {
    const contents = new Map<string, Uint8Array | undefined>();
    for (const [holder, held] of groupBy(files, ({ digest }) => holders.get(digest) ?? first)) {
      const read = await holder.read(held);
      for (const [index, { digest }] of held.entries()) contents.set(digest, read[index]);
    }
    return files.map(({ digest }) => contents.get(digest) as Uint8Array);
  };
}
