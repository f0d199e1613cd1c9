import { contentUrl, type Manifest, type Skill } from "../../../schema/manifest.ts";
import { isArchive, SKILL_FILE, toValidName } from "../../../schema/names.ts";
import { hexOf } from "../../base/digest.ts";
import { joinPath } from "../../base/paths.ts";
import { baseUrlOf, flatNames, titleOf } from "./names.ts";

export const MARKETPLACE_FILE = "marketplace.json";

/** Claude Code keeps `agent-skills`, and names that look like its maker's, for itself. The suffix avoids the first. */
export function marketplaceName(manifest: Manifest): string {
  const words = toValidName(titleOf(manifest).replace(/anthropics?|claude|official/gi, ""));
  return `${words || "skills"}-catalog`.replace(/(^|-)catalog-catalog$/, "$1catalog");
}

/** Where Claude Code gets a skill. It takes no relative address, so with no site URL only git is left. */
export function pluginSource(manifest: Manifest, skill: Skill) {
  if (skill.entry !== SKILL_FILE) return undefined;
  const base = baseUrlOf(manifest);
  if (base && skill.archive) {
    const url = base + contentUrl(manifest, skill.archive, "zip");
    return { source: "archive", url, sha256: hexOf(skill.archive.digest) };
  }
  const { repository, commit, path = "" } = manifest.sources.find(({ scope }) => scope === skill.scope) ?? {};
  if (!repository || !commit || skill.uncommitted || isArchive(skill.path)) return undefined;
  return { source: "git-subdir", url: repository, path: joinPath(path, skill.path) || ".", sha: commit };
}

/** A Claude Code marketplace with a plugin for each skill. It gives no version, so that every change is an update. */
export function marketplaceOf(manifest: Manifest) {
  const names = flatNames(manifest.skills);
  return {
    name: marketplaceName(manifest),
    owner: { name: titleOf(manifest) },
    description: manifest.description,
    plugins: manifest.skills.flatMap((skill) => {
      const source = pluginSource(manifest, skill);
      return source ? [{ name: names.get(skill.id), description: skill.description, source }] : [];
    }),
  };
}
