// Where a source is, in a form that is the same however its address was spelt.
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Skill } from "../../../schema/manifest.ts";
import { pathFrom, realPath } from "../../base/disk-paths.ts";
import { cleanPath, isWithin, joinPath } from "../../base/paths.ts";
import { isUrl, normalRemote } from "../../base/repository-url.ts";
import { gitSetting } from "../../git/index.ts";
import { findCheckout, upwardsInCheckout } from "../../tree/index.ts";
import type { OpenSource, SourceSpec } from "../source.ts";

export interface Place {
  /** Empty for a folder that is in no repository. Its path is then from the top of the disk. */
  repository: string;
  path: string;
}

/** Where the paths of skills start. A manifest has such a folder for each of its scopes. */
export type Roots = (scope?: string) => Place[];

export function addressOf({ repository, path }: Place, below = ""): string {
  return joinPath(joinPath(repository, path), below).normalize().toLowerCase();
}

export function liesIn(folders: readonly Place[], place: Place, below = ""): boolean {
  return folders.some((folder) => isWithin(addressOf(place, below), addressOf(folder)));
}

/** A source's folder, whether or not it is there. In a checkout it has two places: on disk, and in the origin. */
export async function placesOf({ location, path, page }: SourceSpec): Promise<Place[]> {
  if (isRemote(location)) {
    // The address of a page does not say where its branch ends, so it is each folder that it could mean.
    const parts = path === undefined ? (page?.refAndPath.split("/").slice(1) ?? []) : [];
    const paths = parts.length > 0 ? parts.map((_, at) => parts.slice(at).join("/")) : [cleanPath(path ?? "")];
    return paths.map((each) => ({ repository: repositoryName(location), path: each }));
  }
  const folder = realPath(join(onDisk(location), path ?? ""));
  const checkout = findCheckout(folder);
  if (checkout) {
    const origin = await gitSetting(checkout, "remote.origin.url");
    const names = origin ? [checkout, isUrl(origin) ? origin : resolve(checkout, origin)] : [checkout];
    return names.map((name) => ({ repository: repositoryName(name), path: pathFrom(checkout, folder) }));
  }
  const isBare = /^file:|\.git\/?$/i.test(location);
  return [{ repository: isBare ? repositoryName(location) : "", path: cleanPath(isBare ? (path ?? "") : folder) }];
}

export async function rootsOf({ manifest, tree, folder }: OpenSource, { location }: SourceSpec): Promise<Roots> {
  const top = folder && upwardsInCheckout(folder).at(-1);
  const read = tree ? await placesOf({ location: top ?? location, path: tree.folder }) : [];
  const roots = new Map(
    manifest.sources.map(({ scope, repository, path = "" }) => [
      scope,
      repository ? [...read, { repository: repositoryName(repository), path }] : read,
    ]),
  );
  return (scope) => roots.get(scope) ?? read;
}

export function placeOfUpstream({ source, path = "" }: NonNullable<Skill["upstream"]>): Place {
  return { repository: repositoryName(source), path };
}

export const isRemote = (location: string) => isUrl(location) && !/^file:/i.test(location);

function onDisk(location: string): string {
  return resolve(/^file:/i.test(location) ? fileURLToPath(location) : location).replace(/[/\\]\.git$/, "");
}

/** With no scheme, user, port, `.git` or capitals. */
function repositoryName(location: string): string {
  const url = URL.parse(normalRemote(location.replace(/^git\+/i, "")) ?? "");
  const name = url ? url.hostname.replace(/^(www|ssh)\./, "") + url.pathname : location;
  return cleanPath((isRemote(location) ? name : realPath(onDisk(location))).toLowerCase().replace(/\.git$/, ""));
}
