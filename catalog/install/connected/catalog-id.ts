import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { realPath } from "../../base/disk-paths.ts";
import { cleanPath } from "../../base/paths.ts";
import { isUrl, normalRemote, withoutCredentials } from "../../base/repository-url.ts";
import type { SourceSpec } from "../../sources/source.ts";

/**
 * The same for each spelling of a shared server's URL, or of a catalog's first source. Another ref is the same catalog,
 * and another sub-folder is not. Nor is plain http, so that a token in the entry never starts to travel in the clear.
 */
export function catalogIdOf({ location: typed, path = "" }: SourceSpec, folder = "."): string {
  const [location, below] = [typed.replace(/^git\+/i, ""), cleanPath(path)];
  if (location.startsWith("file:") || !isUrl(location)) {
    const local = resolve(folder, isUrl(location) ? fileURLToPath(location) : location, below);
    return realPath(local).replace(/[/\\]manifest\.json$/, "");
  }
  const address = (normalRemote(location) ?? location).replace(/^https:/, "").toLowerCase();
  const query = URL.parse(withoutCredentials(location))?.search ?? "";
  return address + (below && `/${below}`) + query;
}
