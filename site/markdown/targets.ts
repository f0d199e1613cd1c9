import { posix } from "node:path";
import { ancestorsOf, baseName, isWithin, parentOf } from "../../catalog/base/paths.ts";
import { PLUGIN_ROOT_VARIABLE } from "../../catalog/model/plugins/file-names.ts";
import type { SharedFile, Skill } from "../../schema/manifest.ts";
import { imageSource, isSvg } from "../content/images.ts";
import { filePath, releasePath } from "../paths.ts";
import { repositoryOf } from "../repository.ts";
import type { Site } from "../site.ts";
import type { Targets } from "./links.ts";

export interface Document {
  present: Skill;
  release: Skill;
  /** From the skill's folder. A shared file's starts with `..`. */
  path: string;
  text: string;
}

/** Where the relative paths in one of a skill's documents lead. */
export async function targetsOf(site: Site, root: string, document: Document): Promise<Targets> {
  const { present, release, text } = document;
  const files = new Map(release.files.map((file) => [file.path, file]));
  const mentioned = (name: string) => text.includes(name) || text.includes(encodeURI(name));
  const shared = new Map(release.shared?.map((file) => [file.path, file]));
  const svgs = [...release.files, ...shared.values()].filter((file) => isSvg(file) && mentioned(baseName(file.path)));
  const bytes = new Map((await site.catalog.readFiles(svgs)).map((file) => [file.digest, file.bytes]));

  /** Authors write paths from the document's folder, and as often from the skill's. */
  function locate(written: string): string {
    const beside = posix.join(parentOf(document.path), written).replace(/\/$/, "");
    const fromTop = posix.join(".", written);
    return files.has(beside) || !files.has(fromTop) || isWithin(document.path, "..") ? beside : fromTop;
  }

  /** The shared file that a path means, from this document, the skill's folder, the plugin's or the source's. */
  function sharedFileAt(written: string): SharedFile | undefined {
    if (shared.size === 0) return undefined;
    const [first = "", ...rest] = written.split("/");
    const pluginRoot = release.plugin?.path ?? "";
    if (PLUGIN_ROOT_VARIABLE.test(first)) return shared.get(posix.join(pluginRoot, ...rest));
    const folders = [posix.join(release.path, parentOf(document.path)), release.path, pluginRoot, ""];
    const file = folders.map((folder) => shared.get(posix.join(folder, written))).find(Boolean);
    return files.has(locate(written)) ? undefined : file;
  }

  function sharedPageOf(written: string): string | undefined {
    const file = sharedFileAt(written);
    return file && root + site.sharedPages.pathOf(release, file);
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
      const sharedPage = sharedPageOf(written);
      if (sharedPage) return sharedPage;
      const page = pageOf(path);
      if (page) return root + page;
      const inSource = posix.join(release.path, path);
      if ([...shared.keys()].some((file) => isWithin(file, inSource)))
        return `${root}${releasePath(present, release)}#shared-files`;
      const isElsewhereInSource = path.startsWith("../") && !inSource.startsWith("..");
      return isElsewhereInSource ? repositoryOf(site.manifest, present.scope)?.view(inSource) : undefined;
    },
    mention(written) {
      // In a shared file, a bare path does not mean a file of whichever skill carries it.
      const file = isWithin(document.path, "..") ? undefined : files.get(written.replace(/^\.\//, ""));
      if (!file) return written.includes("/") ? sharedPageOf(written) : undefined;
      return file.path === document.path ? undefined : root + filePath(present, release, file);
    },
    image(written) {
      const file = files.get(locate(written)) ?? sharedFileAt(written);
      return file && imageSource(file, root, bytes.get(file.digest));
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
