// A stored `digest` covers only the skill's own folder. A pin covers its shared files too, so it is the one to show.
import type { SharedFile } from "../../schema/manifest.ts";
import { digestOf } from "../base/digest.ts";
import { compareText } from "../base/text.ts";
import { pathFromSkill } from "./shared-files.ts";

/** A release as a manifest or a lock has it. */
export interface Pinnable {
  digest?: string;
  path?: string;
  shared?: readonly SharedFile[] | Record<string, string>;
}

/** The digest of each shared file by its path from the skill's folder, in order of path, as a lock has them. */
export function sharedDigestsOf({ path = "", shared = {} }: Pinnable): [path: string, digest: string][] {
  const pairs: [string, string][] = Array.isArray(shared)
    ? shared.map((file) => [pathFromSkill({ path }, file.path), file.digest])
    : Object.entries(shared);
  return pairs.sort(([a], [b]) => compareText(a, b));
}

/** For a release with no shared files, this is its digest. */
export function pinOf(release: Pinnable & { digest: string }): string {
  const lines = sharedDigestsOf(release).map(([path, digest]) => `${digest} ${path}\0`);
  return lines.length === 0 ? release.digest : digestOf(`${release.digest}\0${lines.join("")}`);
}

/** Whether `sha256:…`, whole or cut short, is the release's pin or its stored digest. */
export function matchesDigest({ digest, path, shared }: Pinnable, start: string): boolean {
  return digest !== undefined && (digest.startsWith(start) || pinOf({ digest, path, shared }).startsWith(start));
}
