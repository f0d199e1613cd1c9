// What a skill's page says of the catalog around the skill.
import { directRequirementsOf } from "../../catalog/model/requirements.ts";
import { pathFromSkill } from "../../catalog/model/shared-files.ts";
import type { Skill } from "../../schema/manifest.ts";
import { summariesOf } from "../content/capabilities.ts";
import { withdrawalsOf } from "../content/unavailable.ts";
import { filePath, skillPath, versionPath } from "../paths.ts";
import { repositoryOf } from "../repository.ts";
import type { Site } from "../site.ts";

export type Relations = ReturnType<typeof relationsOf>;

/** Each `path` is a page's, from the site's root. */
export function relationsOf(site: Site, present: Skill, release: Skill) {
  const { catalog, manifest } = site;
  const { id, version } = release;
  const repository = repositoryOf(manifest, present.scope);
  const hash = release.commit ?? catalog.sourceOf(release)?.commit;
  const pathOf = (other: Skill) =>
    catalog.get(other.id)?.digest === other.digest ? skillPath(other.id) : versionPath(other.id, other.version ?? "");
  const packs = [...new Set(site.packs.get(id)?.map(({ pack }) => pack))];
  return {
    requirements: directRequirementsOf(catalog, release).map(({ written, problem, skill, range }) => ({
      written,
      problem,
      link: skill && { path: pathOf(skill), text: range ? `${skill.id}@${range}` : skill.id },
    })),
    requiredBy: [...new Set(site.requiredBy.get(id)?.map(({ by }) => by))],
    successor: catalog.get(present.deprecated?.successor ?? "")?.id,
    packs: packs.map(({ path, title, plugin }) => ({ path, title, isPlugin: plugin !== undefined })),
    /** Its plugins that do something by themselves, with what that is. */
    activePlugins: packs.flatMap(({ path, title, plugin }) => {
      const automatic = summariesOf(plugin?.capabilities ?? {}).filter(({ isAutomatic }) => isAutomatic);
      return automatic.length > 0 ? { path, title, summaries: automatic.map(({ summary }) => summary) } : [];
    }),
    filePages: filePagesOf(site, present, release),
    withdrawals: withdrawalsOf(present, manifest.unavailable),
    loads: manifest.usage?.find((usage) => usage.id === id)?.loads,
    commit: hash ? { hash, href: repository?.commit(hash) } : undefined,
    editUrl: repository?.edit(present),
    reportUrl: repository?.newIssue(`Problem with ${id}${version ? `@${version}` : ""}: `),
  };
}

/** The page of each of a release's own and shared files, by its path from the skill's folder. */
export function filePagesOf({ sharedPages }: Site, present: Skill, release: Skill): [file: string, page: string][] {
  const { files, shared = [] } = release;
  return [
    ...files.map((file): [string, string] => [file.path, filePath(present, release, file)]),
    ...shared.map((file): [string, string] => [pathFromSkill(release, file.path), sharedPages.pathOf(release, file)]),
  ];
}
