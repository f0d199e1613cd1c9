// What a skill's page says of the catalog around the skill.
import { directRequirementsOf } from "../../catalog/model/requirements.ts";
import type { Skill, Unavailable } from "../../schema/manifest.ts";
import { skillPath, versionPath } from "../paths.ts";
import { repositoryOf } from "../repository.ts";
import type { Site } from "../site.ts";

/** Each `path` is a page's, from the site's root. */
export interface Relations {
  /** One that is met has a `link`. */
  requirements: { written: string; problem?: string; link?: { path: string; text: string } }[];
  requiredBy: string[];
  successor?: string;
  packs: { path: string; title: string; isPlugin: boolean }[];
  /** The page of each shared file, by its path in the source. */
  sharedPages: Record<string, string>;
  unavailableVersions: Unavailable[];
  loads?: number;
  commit?: { hash: string; href?: string };
  editUrl?: string;
  reportUrl?: string;
}

export function relationsOf(site: Site, present: Skill, release: Skill): Relations {
  const { catalog, manifest } = site;
  const { id, version, shared = [] } = release;
  const repository = repositoryOf(manifest, present.scope);
  const hash = release.commit ?? catalog.sourceOf(release)?.commit;
  const pathOf = (other: Skill) =>
    catalog.get(other.id)?.digest === other.digest ? skillPath(other.id) : versionPath(other.id, other.version ?? "");
  return {
    requirements: directRequirementsOf(catalog, release).map(({ written, problem, skill, range }) => ({
      written,
      problem,
      link: skill && { path: pathOf(skill), text: range ? `${skill.id}@${range}` : skill.id },
    })),
    requiredBy: [...new Set(site.requiredBy.get(id)?.map(({ by }) => by))],
    successor: catalog.get(present.deprecated?.successor ?? "")?.id,
    packs: [...new Set(site.packs.get(id)?.map(({ pack }) => pack))].map(({ path, title, plugin }) => ({
      path,
      title,
      isPlugin: plugin !== undefined,
    })),
    sharedPages: Object.fromEntries(shared.map((file) => [file.path, site.sharedPages.pathOf(release, file)])),
    unavailableVersions: manifest.unavailable.filter((entry) => entry.id === id && entry.version !== undefined),
    loads: manifest.usage?.find((usage) => usage.id === id)?.loads,
    commit: hash ? { hash, href: repository?.commit(hash) } : undefined,
    editUrl: repository?.edit(present),
    reportUrl: repository?.newIssue(`Problem with ${id}${version ? `@${version}` : ""}: `),
  };
}
