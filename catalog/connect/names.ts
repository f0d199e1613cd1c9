// What a catalog is called in an agent's settings, and how two spellings of one catalog are recognised.
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { toValidName } from "../../schema/names.ts";
import { shortHash } from "../base/digest.ts";
import { realPath } from "../base/disk-paths.ts";
import { cleanPath } from "../base/paths.ts";
import { isUrl, normalRemote, withoutCredentials } from "../base/repository-url.ts";
import type { SourceSpec } from "../sources/source.ts";

/** What Skillquay 0.1 called every catalog's server. */
export const OLD_NAME = "skills";
/** Agents put the server's name into each tool's, which may have 60 characters. */
const MAX_LABEL = 14;
/** Parts of an address that many catalogs have, and so tell none apart. */
const COMMON_PART = /^(\.?(agent-?)?skills?|catalog|plugins|mcp|www|api|_?site|dist|\.claude|\.agents|[\d.]*)$/i;

/**
 * The same for each spelling of a shared server's URL, or of a catalog's first source. Another ref is the same catalog,
 * and another sub-folder is not. Nor is plain http, so that a token in the entry never starts to travel in the clear.
 */
export function catalogIdOf(catalog: { url: string } | SourceSpec, folder = "."): string {
  const location = "url" in catalog ? catalog.url : catalog.location.replace(/^git\+/i, "");
  const below = "url" in catalog ? "" : cleanPath(catalog.path ?? "");
  if (location.startsWith("file:") || !isUrl(location)) {
    const path = resolve(folder, isUrl(location) ? fileURLToPath(location) : location, below);
    return realPath(path).replace(/[/\\]manifest\.json$/, "");
  }
  const address = (normalRemote(location) ?? location).replace(/^https:/, "").toLowerCase();
  const query = URL.parse(withoutCredentials(location))?.search ?? "";
  return address + (below && `/${below}`) + query;
}

/**
 * A hook calls its server by name, and a project's server takes the place of a user's with the same name. So a name in
 * the user's own settings is made with a `secret`, and no project can know it.
 */
export function serverNameFor(id: string, secret?: string): string {
  const [, host = "", path = id] = /^\w*:?\/\/([^/:]*)(?::\d+)?([^?]*)/.exec(id) ?? [];
  const parts = [...path.split(/[/\\]/).reverse(), ...host.split(".").slice(0, -1)];
  const telling = parts.find((part) => !COMMON_PART.test(part) && !part.endsWith(".json")) ?? "";
  const label = toValidName(
    toValidName(telling)
      .replace(/(^|-)skills?(?=-|$)/g, "")
      .slice(0, MAX_LABEL),
  );
  return ["skills", label, secret ? shortHash(secret + id).slice(0, 6) : shortHash(id).slice(0, 4)]
    .filter(Boolean)
    .join("-");
}

export const isOurName = (name: string) => /^skills((-[a-z0-9]+)*-([0-9a-f]{4}|[0-9a-f]{6}))?$/.test(name);
export const isSecretName = (name: string) => /-[0-9a-f]{6}$/.test(name);

/**
 * Each shared server has a variable of its own, so a token goes to no other. A dot becomes one underscore, a hyphen two
 * and a slash three, so that `skills-example.com` does not get the token of `skills.example.com`.
 */
export function tokenVariableFor(url: string): string {
  const { host, pathname } = new URL(url);
  const address = host + pathname.replace(/(\/mcp)?\/?$/, "");
  return `SKILLS_TOKEN_${address.replaceAll("/", "___").replaceAll("-", "__").replace(/\W/g, "_").toUpperCase()}`;
}
