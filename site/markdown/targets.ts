import { ancestorsOf, isWithin, joinPath, pathBelow } from "../../catalog/base/paths.ts";
import { climbs, pathsMeantIn } from "../../catalog/model/written-paths.ts";
import type { Skill } from "../../schema/manifest.ts";
import { imageSource, isSvg } from "../content/images.ts";
import { isPast } from "../content/releases.ts";
import { mentions } from "../content/shared-files.ts";
import { filePath, releasePath } from "../paths.ts";
import { repositoryOf } from "../repository.ts";
import type { Site } from "../site.ts";
import type { Targets } from "./links.ts";

export interface Document {
  present: Skill;
  release: Skill;
  /** From the top of the source. */
  path: string;
  text: string;
}

const BEFORE_NAME = /[/\\@]/;

/** Where the relative paths in one of a skill's documents lead. */
export async function targetsOf(site: Site, root: string, document: Document): Promise<Targets> {
  const { present, release, path: here, text } = document;
  const own = new Map(release.files.map((file) => [joinPath(release.path, file.path), file]));
  const shared = new Map(release.shared?.map((file) => [file.path, file]));
  const svgs = [...own.values(), ...shared.values()].filter((file) => isSvg(file) && mentions(text, file.path));
  const bytes = new Map((await site.catalog.readFiles(svgs)).map((file) => [file.digest, file.bytes]));
  const pathsOf = (written: string) => pathsMeantIn(release, here, written);
  const names = new Set([...own.keys(), ...shared.keys()].map((path) => path.split(BEFORE_NAME).at(-1)));

  function find(written: string): string {
    // Every span of inline code is asked about, and few have the name of a file.
    if (!written.split(BEFORE_NAME).some((part) => names.has(part))) return "";
    return pathsOf(written).find((path) => own.has(path) || shared.has(path)) ?? "";
  }

  function pageOf(path: string): string | undefined {
    const [ownFile, sharedFile] = [own.get(path), shared.get(path)];
    if (ownFile) return root + filePath(present, release, ownFile);
    return sharedFile && root + site.sharedPages.pathOf(release, sharedFile);
  }

  /** For a folder, or a file that the release does not have. */
  function otherPageOf(path: string): string | undefined {
    const hasFileIn = (files: Map<string, unknown>) => [...files.keys()].some((file) => isWithin(file, path));
    const skillPage = root + releasePath(present, release);
    if (isWithin(path, release.path)) return hasFileIn(own) ? `${skillPage}#files` : undefined;
    const page = pageInOtherSkill(site, present, path);
    // Another skill's page shows that skill as it is today.
    if (hasFileIn(shared) && (!page || isPast(present, release))) return `${skillPage}#shared-files`;
    if (page) return root + page;
    const commit = isPast(present, release) ? release.commit : undefined;
    return climbs(path) ? undefined : repositoryOf(site.manifest, present.scope)?.view(path, commit);
  }

  return {
    link: (written) => pageOf(find(written)) ?? otherPageOf(pathsOf(written)[0] ?? ".."),
    mention: (written) => (find(written) === here ? undefined : pageOf(find(written))),
    image(written) {
      const file = own.get(find(written)) ?? shared.get(find(written));
      return file && imageSource(file, root, bytes.get(file.digest));
    },
  };
}

function pageInOtherSkill(site: Site, from: Skill, pathInSource: string): string | undefined {
  const skill = [pathInSource, ...ancestorsOf(pathInSource)].map((at) => site.skillAt(from.scope, at)).find(Boolean);
  const path = skill && (pathBelow(pathInSource, skill.path) || skill.entry);
  const file = skill?.files.find((candidate) => candidate.path === path);
  return skill && file && filePath(skill, skill, file);
}
