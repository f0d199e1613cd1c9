import { contentUrl } from "../../../schema/content-url.ts";
import type { Manifest, Skill } from "../../../schema/manifest.ts";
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

const RESERVED_START = /^((claude|anthropics?)(-|$)|cc-plugin-)/;
const OFFICIAL = /(?<=claude|anthropics?)-(?=official)|(?<=official)-(?=claude|anthropic)/g;

/** By id, each skill's name as a plugin. One name that Claude Code reserves would fail the whole marketplace. */
export function pluginNames(skills: readonly Skill[]): Map<string, string> {
  return flatNames(skills, (name) => name.replace(OFFICIAL, "-skill-").replace(RESERVED_START, "skill-$&"));
}

/** Claude Code downloads a plugin over HTTPS only, and never from the machine that it runs on. */
export function canHostPlugins(siteUrl: string): boolean {
  const { protocol, hostname } = new URL(siteUrl);
  return protocol === "https:" && !/^((127|169\.254)\.[\d.]+|\[::1\]|(.+\.)?localhost)$/.test(hostname);
}

/** Where Claude Code gets a skill: from the site if its address will do, and otherwise from git. */
export function pluginSource(manifest: Manifest, skill: Skill) {
  if (skill.entry !== SKILL_FILE) return undefined;
  const base = baseUrlOf(manifest);
  if (base && canHostPlugins(base) && skill.archive) {
    const url = base + contentUrl(manifest, skill.archive, "zip");
    return { source: "archive", url, sha256: hexOf(skill.archive.digest) };
  }
  const { repository, commit: latest, path = "" } = manifest.sources.find(({ scope }) => scope === skill.scope) ?? {};
  // The source's own commit has the withdrawn release.
  const commit = skill.standsInFor ? skill.commit : latest;
  if (!repository || !commit || skill.uncommitted || isArchive(skill.path)) return undefined;
  return { source: "git-subdir", url: repository, path: joinPath(path, skill.path) || ".", sha: commit };
}

/** A Claude Code marketplace with a plugin for each skill. It gives no version, so that every change is an update. */
export function marketplaceOf(manifest: Manifest) {
  const names = pluginNames(manifest.skills);
  return {
    name: marketplaceName(manifest),
    owner: { name: titleOf(manifest) },
    description: manifest.description ?? "A catalog of Agent Skills.",
    plugins: manifest.skills.flatMap((skill) => {
      const source = pluginSource(manifest, skill);
      const skills = hidesItself(skill) ? ["./"] : undefined;
      return source ? [{ name: names.get(skill.id), description: skill.description, source, skills }] : [];
    }),
  };
}

/** Claude Code passes over a plugin's own SKILL.md when a `skills` folder or a plugin manifest names other skills. */
function hidesItself({ files }: Skill): boolean {
  return files.some(({ path }) => /^(skills\/|\.claude-plugin\/plugin\.json$)/i.test(path));
}
