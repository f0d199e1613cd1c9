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
 * Gives each content of a shared file one page. A file of another skill already has one there. Only a past release's
 * document that links to other files gets a page within that release, so that its links stay in that release.
 */
export async function sharedPagesOf(catalog: Catalog): Promise<SharedPages> {
  const { skills } = catalog;
  const past = skills.flatMap((present) =>
    releasesOf(present)
      .slice(1)
      .map((release) => ({ present, release })),
  );
  const uses = [...skills.map((present) => ({ present, release: present })), ...past].flatMap((use) =>
    (use.release.shared ?? []).map((file) => ({ ...use, file })),
  );
  const documents = uses.filter(({ present, release, file }) => release !== present && isMarkdown(file.path));
  const read = await catalog.readFiles([...new Map(documents.map(({ file }) => [file.digest, file])).values()]);
  const texts = new Map(read.map(({ digest, bytes }) => [digest, unixTextOf(bytes)]));

  const paths = new Map<string, string>();
  for (const skill of uses.length > 0 ? skills : []) {
    for (const file of skill.files) {
      paths.set(contentKey(skill, { ...file, path: joinPath(skill.path, file.path) }), filePath(skill, skill, file));
    }
  }
  const pages = new Map<string, SharedPage>();
  for (const { present, release, file } of uses) {
    const staysInRelease = release !== present && namesOtherFile(texts.get(file.digest), release, file);
    const key = (staysInRelease ? releaseKey : contentKey)(release, file);
    if (!paths.has(key)) {
      const plain = sharedFilePath(present.scope, file.path);
      const isFirst = release === present && !pages.has(plain);
      const alone = isFirst ? plain : sharedFilePath(present.scope, file.path, file.digest);
      const path = staysInRelease ? filePath(present, release, { path: pathFromSkill(release, file.path) }) : alone;
      paths.set(key, path);
      pages.set(path, { path, file, present, release, usedBy: [] });
    }
    const usedBy = pages.get(paths.get(key) as string)?.usedBy;
    if (usedBy && !usedBy.includes(present)) usedBy.push(present);
  }
  return {
    all: [...pages.values()],
    pathOf: (release, file) => (paths.get(releaseKey(release, file)) ?? paths.get(contentKey(release, file))) as string,
  };
}

function namesOtherFile(text: string | undefined, { files, shared = [] }: Skill, file: SharedFile): boolean {
  if (text === undefined) return false;
  const isNamed = (other: SkillFile) => other !== file && mentions(text, baseName(other.path));
  return shared.some(({ namedBy }) => namedBy === file.path) || [...files, ...shared].some(isNamed);
}
