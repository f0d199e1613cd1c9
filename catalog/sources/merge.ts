import type { Content, Manifest, Skill } from "../../schema/manifest.ts";
import { groupBy } from "../base/collections.ts";
import { digestOf } from "../base/digest.ts";
import { joinPath } from "../base/paths.ts";
import { compareText } from "../base/text.ts";
import type { Snapshot } from "../model/catalog.ts";
import { allFilesOf } from "../model/disk-layout.ts";

/** The first source, with each additional one added under its scope. The catalog's identity is the first's. */
export function merge(first: Snapshot, additional: readonly { scope: string; snapshot: Snapshot }[]): Snapshot {
  if (additional.length === 0) return first;
  const snapshots = [first, ...additional.map(({ snapshot }) => snapshot)];
  const manifests = [first.manifest, ...additional.map(({ scope, snapshot }) => inScope(snapshot.manifest, scope))];
  const skills = manifests.flatMap((manifest) => manifest.skills).sort((a, b) => compareText(a.id, b.id));
  const staleSources = [{ scope: "", snapshot: first }, ...additional].flatMap(({ scope, snapshot: { stale } }) =>
    stale ? [[scope, stale] as const] : [],
  );
  const plugins = manifests.flatMap((manifest) => manifest.plugins ?? []);

  return {
    manifest: {
      ...first.manifest,
      search: undefined,
      sources: manifests.flatMap((manifest) => manifest.sources),
      packs: manifests.flatMap((manifest) => manifest.packs),
      plugins: plugins.length > 0 ? plugins : undefined,
      unavailable: manifests.flatMap((manifest) => manifest.unavailable),
      skills,
    },
    revision: digestOf(
      JSON.stringify([snapshots.map(({ revision }) => revision), additional.map(({ scope }) => scope)]),
    ),
    hidesAll: snapshots.some(({ hidesAll }) => hidesAll),
    stale: staleSources.map(([, reason]) => reason).join(" ") || undefined,
    staleByScope: new Map(staleSources),
    read: routedByDigest(first, snapshots.slice(1)),
  };
}

function inScope(manifest: Manifest, scope: string): Manifest {
  const scoped = (id = "") => joinPath(scope, id);
  const scopedSkill = ({ deprecated, ...skill }: Skill): Skill => ({
    ...skill,
    id: scoped(skill.id),
    scope: scoped(skill.scope),
    formerIds: skill.formerIds?.map(scoped),
    deprecated: deprecated && { ...deprecated, successor: deprecated.successor && scoped(deprecated.successor) },
  });
  return {
    ...manifest,
    sources: manifest.sources.map((source) => ({ ...source, scope: scoped(source.scope) })),
    packs: manifest.packs.map((pack) => ({ ...pack, name: scoped(pack.name), skills: pack.skills.map(scoped) })),
    plugins: manifest.plugins?.map((plugin) => ({
      ...plugin,
      id: scoped(plugin.id),
      scope: scoped(plugin.scope),
      skills: plugin.skills.map(scoped),
    })),
    unavailable: manifest.unavailable.map((entry) => ({
      ...entry,
      id: scoped(entry.id),
      formerIds: entry.formerIds?.map(scoped),
    })),
    skills: manifest.skills.map(scopedSkill),
  };
}

function routedByDigest(first: Snapshot, additional: Snapshot[]): Snapshot["read"] {
  const holders = new Map<string, Snapshot>();
  // The first source is entered last, so that no other can answer for its files.
  for (const snapshot of [first, ...additional].reverse()) {
    for (const skill of snapshot.manifest.skills) {
      for (const { digest } of [skill, ...(skill.releases ?? [])].flatMap(allFilesOf)) holders.set(digest, snapshot);
    }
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
