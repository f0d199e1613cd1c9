import { posix } from "node:path";
import { ancestorsOf, baseName, parentOf } from "../../catalog/base/paths.ts";
import type { Skill } from "../../schema/manifest.ts";
import { imageSource, isSvg } from "../content/images.ts";
import { filePath, releasePath } from "../paths.ts";
import { repositoryOf } from "../repository.ts";
import type { Site } from "../site.ts";
import type { Targets } from "./links.ts";

export interface Document {
  present: Skill;
  release: Skill;
  /** Within the skill. */
  path: string;
  text: string;
}

/** Where the relative paths in one of a skill's documents lead. */
export async function targetsOf(site: Site, root: string, document: Document): Promise<Targets> {
  const { present, release, text } = document;
  const files = new Map(release.files.map((file) => [file.path, file]));
  const mentioned = (name: string) => text.includes(name) || text.includes(encodeURI(name));
  const svgs = release.files.filter((file) => isSvg(file) && mentioned(baseName(file.path)));
  const bytes = new Map((await site.catalog.readFiles(svgs)).map((file) => [file.path, file.bytes]));

  /** Authors write paths from the document's folder, and as often from the skill's. */
  function locate(written: string): string {
    const beside = posix.join(parentOf(document.path), written).replace(/\/$/, "");
    const fromTop = posix.join(".", written);
    return files.has(beside) || !files.has(fromTop) ? beside : fromTop;
  }

  function pageOf(path: string): string | undefined {
    const file = files.get(path);
    if (file) return filePath(present, release, file);
    if (path.startsWith("..")) return pageInOtherSkill(site, present, posix.join(release.path, path));
    const isFolder = path === "." || release.files.some((other) => other.path.startsWith(`${path}/`));
    return isFolder ? `${releasePath(present, release)}#files` : undefined;
  }

  return {
    link(written) {
      const path = locate(written);
      const page = pageOf(path);
      if (page) return root + page;
      const inSource = posix.join(release.path, path);
      const isElsewhereInSource = path.startsWith("../") && !inSource.startsWith("..");
      return isElsewhereInSource ? repositoryOf(site.manifest, present.scope)?.view(inSource) : undefined;
    },
    mention(written) {
      const file = files.get(written.replace(/^\.\//, ""));
      return file && file.path !== document.path ? root + filePath(present, release, file) : undefined;
    },
    image(written) {
      const file = files.get(locate(written));
      return file && imageSource(file, root, bytes.get(file.path));
    },
  };
}

function pageInOtherSkill(site: Site, from: Skill, pathInSource: string): string | undefined {
  for (const folder of [pathInSource, ...ancestorsOf(pathInSource)]) {
    const skill = site.skillAt(from.scope, folder);
    if (!skill) continue;
    const path = posix.relative(`/${folder}`, `/${pathInSource}`) || skill.entry;
    const file = skill.files.find((candidate) => candidate.path === path);
    return file && filePath(skill, skill, file);
  }
  return undefined;
}
