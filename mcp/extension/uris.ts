import { unescape as decodePercents } from "node:querystring";
import { ancestorsOf } from "../../catalog/base/paths.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import type { Skill } from "../../schema/manifest.ts";
import { nameOf } from "../../schema/names.ts";

const SCHEME = "skill://";
const MAX_ID = 64;

/**
 * A skill's folder is its id, which ends in its name as the extension requires. But `a/b` would then seem to be among
 * the files of a skill `a`, so beside such a skill its folder is `a.b/b`. No id holds a dot.
 */
export function folderOf(catalog: Catalog, { id }: Skill): string {
  const seemsNested = [...ancestorsOf(id)].some((outer) => catalog.get(outer));
  return seemsNested ? `${id.replaceAll("/", ".")}/${nameOf(id)}` : id;
}

/** Of a skill's file or folder. */
export function uriOf(catalog: Catalog, skill: Skill, path: string): string {
  return `${SCHEME}${folderOf(catalog, skill)}/${withoutClimb(path).split("/").map(encodeURIComponent).join("/")}`;
}

/** A URI cannot lead above its skill, so the steps up to a shared file are dropped. */
export function withoutClimb(path: string): string {
  return path.replace(/^(\.\.\/)+/, "");
}

/** The skill that a URI lies in, and the path that it names there, which may not exist. */
export function parseUri(catalog: Catalog, uri: string): { skill: Skill; path: string } | undefined {
  if (!uri.startsWith(SCHEME)) return undefined;
  const parts = uri
    .slice(SCHEME.length)
    .split("/")
    .map((part) => decodePercents(part));
  if (parts.some((part) => part === "" || part.includes("/"))) return undefined;
  const [host = ""] = parts;
  for (let depth = 1; depth <= Math.min(parts.length, MAX_ID); depth++) {
    const folder = parts.slice(0, depth).join("/");
    const skill = catalog.get(host.includes(".") ? host.replaceAll(".", "/") : folder);
    if (skill && folderOf(catalog, skill) === folder)
      return { skill, path: withoutClimb(parts.slice(depth).join("/")) };
  }
  return undefined;
}
