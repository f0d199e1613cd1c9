// Where each page is, relative to the site's root. No id has a part "-", so that part sets a skill's sub-pages apart.

import { digestOf, hexOf } from "../catalog/base/digest.ts";
import { contentUrl, FILES_URL } from "../schema/content-url.ts";
import type { Skill, SkillFile } from "../schema/manifest.ts";
import { toValidName } from "../schema/names.ts";
import { isPast } from "./content/releases.ts";

export const NOT_FOUND = "404.html";

/** Any text as a folder name of its own, on every file system and host. It has no dot, so it ends in no extension. */
export function slugOf(text: string): string {
  const words = toValidName(text);
  if (words === text && words !== "") return text;
  return `${words.slice(-48).replace(/^-/, "") || "x"}--${hexOf(digestOf(text)).slice(0, 10)}`;
}

const versionSlug = (label: string) => (/^v?\d{1,12}(\.\d{1,12}){0,3}$/.test(label) ? label : slugOf(label));

export const skillPath = (id: string) => `skills/${id}/`;

export const versionPath = (id: string, label: string) => `${skillPath(id)}-/versions/${versionSlug(label)}/`;

/** "skills/a/b/-/files/c/" is the page "-/files/c/" of the skill "a/b". */
export function splitSkillPath(path: string): { id?: string; rest?: string } | undefined {
  return /^skills\/(?<id>.+?)\/(?<rest>-\/.*)?$/.exec(path)?.groups;
}

export const unavailablePathOf = ({ id, version }: { id: string; version?: string }) =>
  version === undefined ? skillPath(id) : versionPath(id, version);

/** `release` is the present release or a past one. */
export function releasePath(present: Skill, release: Skill): string {
  return release === present ? skillPath(present.id) : versionPath(present.id, release.version ?? "");
}

/** The changes between two versions, or from one to the present. */
export function comparisonPath(id: string, older: string, newer?: string): string {
  return `${versionPath(id, older)}changes/${newer === undefined ? "" : `${versionSlug(newer)}/`}`;
}

export function changesPath(present: Skill, older: Skill, newer: Skill): string {
  return comparisonPath(present.id, older.version ?? "", newer === present ? undefined : newer.version);
}

/** A past release has its own page even for an unchanged file, since the links on it lead to that release's files. */
export function filePath(present: Skill, release: Skill, { path }: Pick<SkillFile, "path">): string {
  if (path === release.entry) return releasePath(present, release);
  const folder = isPast(present, release) ? releasePath(present, release) : `${skillPath(present.id)}-/`;
  return `${folder}files/${slugOf(path)}/`;
}

/** With a digest, for content other than the present one. */
export function sharedFilePath(scope: string | undefined, path: string, digest?: string): string {
  return `shared/${slugOf(scope ? `${scope}:${path}` : path)}/${digest ? `${hexOf(digest).slice(0, 12)}/` : ""}`;
}

/** `dev` has published no archives. It makes one when asked for it by the skill's own digest. */
export const zipPath = ({ archive, digest }: Skill) =>
  contentUrl({ filesUrl: FILES_URL }, archive ?? { digest, size: 0 }, "zip");

export const topicPath = (label: string) => `topics/${slugOf(label)}/`;

export const packPath = (name: string) => `packs/${slugOf(name)}/`;

export const pagedPath = (first: string, number: number) => (number === 1 ? first : `${first}-/page/${number}/`);

/** The link from a page to the site's root. It is absolute when the site's URL is known, and otherwise relative. */
export function rootFrom(path: string, siteUrl: string | undefined): string {
  if (siteUrl) return new URL(siteUrl).pathname.replace(/^\/+/, "/");
  // Hosts serve this page at any depth.
  if (path === NOT_FOUND) return "/";
  return "../".repeat(path.split("/").length - 1) || "./";
}
