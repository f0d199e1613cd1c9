// What a catalog's server, and the variable with its token, are called in an agent's settings.
import { toValidName } from "../../schema/names.ts";
import { shortHash } from "../base/digest.ts";

/** What Skillquay 0.1 called every catalog's server. */
export const OLD_NAME = "skills";
/** Agents put the server's name into each tool's, which may have 60 characters. */
const MAX_LABEL = 14;
/** Parts of an address that many catalogs have, and so tell none apart. */
const COMMON_PART = /^(\.?(agent-?)?skills?|catalog|plugins|mcp|www|api|_?site|dist|\.claude|\.agents|[\d.]*)$/i;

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
  const code = secret ? shortHash(secret + id).slice(0, 6) : shortHash(id).slice(0, 4);
  return ["skills", label, code].filter(Boolean).join("-");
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
