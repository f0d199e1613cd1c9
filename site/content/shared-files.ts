import { joinPath } from "../../catalog/base/paths.ts";
import { releasesOf } from "../../catalog/model/resolve.ts";
import type { SharedFile, Skill } from "../../schema/manifest.ts";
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

const keyOf = ({ scope = "" }: Skill, path: string, digest: string) => `${digest} ${joinPath(scope, path)}`;

/** Gives each shared file one page. A file of another skill already has one there. */
export class SharedPages {
  readonly all: SharedPage[] = [];
  readonly #paths = new Map<string, string>();

  constructor(skills: readonly Skill[]) {
    if (!skills.some((skill) => releasesOf(skill).some(({ shared }) => shared))) return;
    const past = skills.flatMap((present) =>
      releasesOf(present)
        .slice(1)
        .map((release) => ({ present, release })),
    );
    const releases = [...skills.map((present) => ({ present, release: present })), ...past];
    for (const { present, release } of releases.toReversed()) {
      for (const file of release.files) {
        this.#paths.set(
          keyOf(present, joinPath(release.path, file.path), file.digest),
          filePath(present, release, file),
        );
      }
    }
    const pages = new Map<string, SharedPage>();
    for (const { present, release } of releases) {
      for (const file of release.shared ?? []) {
        const key = keyOf(present, file.path, file.digest);
        if (!this.#paths.has(key)) {
          const path = sharedFilePath(present.scope, file, release !== present);
          this.#paths.set(key, path);
          pages.set(key, { path, file, present, release, usedBy: [] });
        }
        const usedBy = pages.get(key)?.usedBy;
        if (usedBy && !usedBy.includes(present)) usedBy.push(present);
      }
    }
    this.all = [...pages.values()];
  }

  pathOf(release: Skill, { path, digest }: SharedFile): string {
    return this.#paths.get(keyOf(release, path, digest)) as string;
  }
}
