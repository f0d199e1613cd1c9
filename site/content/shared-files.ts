import { getOrAdd } from "../../catalog/base/collections.ts";
import { baseName, isWithin, joinPath } from "../../catalog/base/paths.ts";
import { unixTextOf } from "../../catalog/base/text.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { releasesOf } from "../../catalog/model/resolve.ts";
import { pathFromSkill } from "../../catalog/model/shared-files.ts";
import type { SharedFile, Skill, SkillFile } from "../../schema/manifest.ts";
import { isMarkdown } from "../../schema/names.ts";
import { filePath, releasePath, sharedFilePath } from "../paths.ts";
import { referenceOf } from "./releases.ts";

/** The page of a shared file. Its links lead to the files of `release`, the first that uses it. */
export interface SharedPage {
  present: Skill;
  release: Skill;
  file: SharedFile;
  usedBy: { name: string; path: string }[];
}

export interface SharedPages {
  byPath: Map<string, SharedPage>;
  pathOf(release: Skill, file: SharedFile): string;
}

const contentKey = ({ scope = "" }: Skill, { path, digest }: SkillFile) => `${digest} ${joinPath(scope, path)}`;
const releaseKey = ({ id, version }: Skill, { path }: SharedFile) => JSON.stringify([id, version, path]);

/** Whether a document could link to a file. */
export const mentions = (text: string, path: string) =>
  text.includes(baseName(path)) || text.includes(encodeURI(baseName(path)));

/**
 * Present releases have one page for each shared file, and a past release never leads there. It has its own page for
 * each file that it names, and each document that leads to such a file or to one that has changed. Its other shared files
 * can run to hundreds, so past releases share one page for each of those.
 */
export async function sharedPagesOf(catalog: Catalog): Promise<SharedPages> {
  const sharing = catalog.skills.flatMap((present) =>
    releasesOf(present).flatMap((release) => (release.shared ? { present, release, shared: release.shared } : [])),
  );
  // A release that stands in for a withdrawn one has its shared files as they were.
  const past = new Set(sharing.filter(({ present, release }) => release !== present || present.standsInFor));
  const documents = [...past].flatMap(({ shared }) => shared.filter(({ path }) => isMarkdown(path)));
  const read = await catalog.readFiles([...new Map(documents.map((file) => [file.digest, file])).values()]);
  const texts = new Map(read.map(({ digest, bytes }) => [digest, unixTextOf(bytes)]));

  // A file of another skill already has its page there.
  const skillFilePaths = new Map<string, string>();
  for (const skill of sharing.length > 0 ? catalog.skills : []) {
    for (const file of skill.files) {
      skillFilePaths.set(
        contentKey(skill, { ...file, path: joinPath(skill.path, file.path) }),
        filePath(skill, skill, file),
      );
    }
  }

  const unchanged = new Set(
    sharing.flatMap((each) => (past.has(each) ? [] : each.shared.map((file) => contentKey(each.release, file)))),
  );

  const byPath = new Map<string, SharedPage>();
  const paths = new Map<string, string>();
  for (const each of sharing) {
    const { present, release, shared } = each;
    const user = { name: referenceOf(present, release), path: releasePath(present, release) };
    const own = past.has(each) ? withOwnPages(release, unchanged, texts) : undefined;
    for (const file of shared) {
      const inSkill = own ? undefined : skillFilePaths.get(contentKey(release, file));
      const path = own?.has(file)
        ? filePath(present, release, { path: pathFromSkill(release, file.path) })
        : (inSkill ?? sharedFilePath(present.scope, file.path, own && file.digest));
      paths.set(releaseKey(release, file), path);
      if (!inSkill) getOrAdd(byPath, path, () => ({ present, release, file, usedBy: [] })).usedBy.push(user);
    }
  }
  return { byPath, pathOf: (release, file) => paths.get(releaseKey(release, file)) as string };
}

/** The shared files that need a page within a past release. `texts` has its documents by digest. */
function withOwnPages(release: Skill, unchanged: Set<string>, texts: Map<string, string>): Set<SharedFile> {
  const { files, shared = [] } = release;
  const own = new Set(shared.filter(({ namedBy }) => isWithin(namedBy, release.path)));
  const changed = shared.filter((file) => !unchanged.has(contentKey(release, file)));
  const targets = new Set<SkillFile & { namedBy?: string }>([...files, ...own, ...changed]);
  for (const target of targets) {
    for (const file of shared) {
      const text = file !== target && !own.has(file) && texts.get(file.digest);
      if (!text || !(target.namedBy === file.path || mentions(text, target.path))) continue;
      own.add(file);
      targets.add(file);
    }
  }
  return own;
}
