// These are apart from their formats' schemas, so that a command with a warm cache need not load zod.
export const SKILL_FILE = "SKILL.md";
export const CONFIG_FILE = "skillquay.yaml";
export const MANIFEST_FILE = "manifest.json";
export const LOCK_FILE = "skillquay.lock";
/** Beside the lock: what was installed on this machine. */
export const STATE_FOLDER = ".skillquay";
/** In a plugin folder that `install` made: which skill needs which of its files. */
export const PLUGIN_RECORD = ".claude-plugin/skillquay.json";
/** In order of precedence. */
export const SIDECAR_NAMES = ["skill.yaml", "skill.yml", "skill.json"];

/** The Agent Skills standard's form of a name. */
export const NAME_PATTERN = /^[a-z0-9]+(-[a-z0-9]+)*$/;
export const NAME_LENGTH = 64;

/** A name, after any scope and qualifying folders: `deploy`, `billing/deploy`. Safe as a relative path or URL. */
export const ID_PATTERN = /^([a-z0-9][a-z0-9_-]*\/)*[a-z0-9]+(-[a-z0-9]+)*$/;

export function isValidName(name: string): boolean {
  return name.length <= NAME_LENGTH && NAME_PATTERN.test(name);
}

/** The nearest valid name, or "" when the text has no Latin letter or digit. */
export function toValidName(text: string): string {
  const words = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return (words ?? []).join("-").slice(0, NAME_LENGTH).replace(/-$/, "");
}

/** A folder's name as a part of an id. Underscores stay, since `a_b` beside `a-b` is the commonest clash of all. */
export function toIdSegment(folder: string): string {
  const plain = folder.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain.replace(/[^a-z0-9_]+/g, "-").replace(/^[-_]+|-$/g, "");
}

/** The name that ends an id, and so the folder that the skill is installed as. */
export function nameOf(id: string): string {
  return id.slice(id.lastIndexOf("/") + 1);
}

/** The name that an installed skill takes up. In a plugin folder, agents can tell `ops/start` from `sales/start`. */
export function installedNameOf(id: string, isInPluginFolder: boolean): string {
  return isInPluginFolder ? id.replaceAll("/", "-") : nameOf(id);
}

/** Names a pack where a skill has the same name. */
export const PACK_PREFIX = "pack:";

/** Splits `id@version`. The version may be a label or a semver range. */
export function splitReference(reference: string): { id: string; version?: string } {
  const at = reference.indexOf("@");
  if (at < 0) return { id: reference.trim() };
  return { id: reference.slice(0, at).trim(), version: reference.slice(at + 1).trim() || undefined };
}

/** Whether a `/`-separated path stays inside the folder it is joined to, on every platform. */
export function isContainedPath(path: string): boolean {
  return !/^[a-z]:|\0|(^|[/\\])\.{0,2}([/\\]|$)/i.test(path);
}

/** A config that went unread would publish what it excludes, so every likely spelling counts. */
export function isConfigFile(path: string): boolean {
  return /^skillquay\.ya?ml$/i.test(path);
}

export function isArchive(path: string): boolean {
  return /\.(zip|skill)$/i.test(path);
}

export function isMarkdown(path: string): boolean {
  return /\.(md|markdown)$/i.test(path);
}
