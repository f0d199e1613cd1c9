import { baseName, joinPath } from "../../catalog/base/paths.ts";
import { unixTextOf } from "../../catalog/base/text.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { releasesOf } from "../../catalog/model/resolve.ts";
import { pathFromSkill } from "../../catalog/model/shared-files.ts";
import type { SharedFile, Skill, SkillFile } from "../../schema/manifest.ts";
import { isMarkdown } from "../../schema/names.ts";
import { mentions } from "../markdown/file-names.ts";
import { filePath, sharedFilePath } from "../paths.ts";

/** A shared file, however many releases carry it. */
export interface SharedPage {
  path: string;
  /** By its path in the source. */
  file: SharedFile;
  /** The first release that carries it, whose other files its links lead to. */
  present: Skill;
  release: Skill;
  usedBy: Skill[];
}

export interface SharedPages {
  all: SharedPage[];
  pathOf(release: Skill, file: SharedFile): string;
}

const contentKey = ({ scope = "" }: Skill, { path, digest }: SkillFile) => `${digest} ${joinPath(scope, path)}`;
const releaseKey = ({ id, version }: Skill, { path }: SkillFile) => JSON.stringify([id, version, path]);

/**
 * Gives each content of a shared file one page. A file of another skill already has one there. A past release's document
 * gets a page within that release if its links would otherwise lead to files that the release did not have.
 */
export async function sharedPagesOf(catalog: Catalog): Promise<SharedPages> {
  const sharing = catalog.skills.flatMap((present) =>
    releasesOf(present).flatMap((release) => (release.shared ? { present, release, shared: release.shared } : [])),
  );
  const past = sharing.filter(({ present, release }) => release !== present);
  const documents = past.flatMap(({ shared }) => shared.filter(({ path }) => isMarkdown(path)));
  const read = await catalog.readFiles([...new Map(documents.map((file) => [file.digest, file])).values()]);
  const texts = new Map(read.map(({ digest, bytes }) => [digest, unixTextOf(bytes)]));

  const paths = new Map<string, string>();
  for (const skill of sharing.length > 0 ? catalog.skills : []) {
    for (const file of skill.files) {
      paths.set(contentKey(skill, { ...file, path: joinPath(skill.path, file.path) }), filePath(skill, skill, file));
    }
  }
  const current = new Set(
    catalog.skills.flatMap((skill) => skill.shared?.map((file) => contentKey(skill, file)) ?? []),
  );
  for (const key of paths.keys()) current.add(key);

  const pages = new Map<string, SharedPage>();
  for (const { present, release, shared } of [...sharing.filter((each) => each.release === each.present), ...past]) {
    const changed = shared.filter((file) => !current.has(contentKey(release, file)));
    const inRelease = release === present ? undefined : leadingTo([...release.files, ...changed], shared, texts);
    for (const file of shared) {
      const key = (inRelease?.has(file) ? releaseKey : contentKey)(release, file);
      if (!paths.has(key)) {
        const plain = sharedFilePath(present.scope, file.path);
        let path =
          release === present && !pages.has(plain) ? plain : sharedFilePath(present.scope, file.path, file.digest);
        if (inRelease?.has(file)) path = filePath(present, release, { path: pathFromSkill(release, file.path) });
        paths.set(key, path);
        pages.set(path, { path, file, present, release, usedBy: [] });
      }
      const usedBy = pages.get(paths.get(key) as string)?.usedBy;
      if (usedBy && !usedBy.includes(present)) usedBy.push(present);
    }
  }
  return {
    all: [...pages.values()],
    pathOf: (release, file) => (paths.get(releaseKey(release, file)) ?? paths.get(contentKey(release, file))) as string,
  };
}

/** The documents that name one of the targets, directly or by way of each other. `texts` has them by digest. */
function leadingTo(targets: SkillFile[], shared: SharedFile[], texts: Map<string, string>): Set<SharedFile> {
  const found = new Set<SharedFile>();
  const reached = new Set<SkillFile & { namedBy?: string }>(targets);
  for (const target of reached) {
    for (const file of shared) {
      const text = file !== target && !found.has(file) && texts.get(file.digest);
      if (!text || !(target.namedBy === file.path || mentions(text, baseName(target.path)))) continue;
      found.add(file);
      reached.add(file);
    }
  }
  return found;
}
