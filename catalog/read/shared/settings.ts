// What a config says about shared files.
import type { Config } from "../../../schema/config.ts";
import { cleanPath, isWithin } from "../../base/paths.ts";
import { withLinkTargets } from "../discover/in-folders.ts";
import type { PublishedTree } from "../publishing/published-tree.ts";

export function sharedFoldersOf({ shared }: Pick<Config, "shared">): string[] {
  // An accent can be typed in one way and stored in the other.
  return [...new Set(shared.map(cleanPath).flatMap((path) => [path, path.normalize("NFC"), path.normalize("NFD")]))];
}

/** A skill that `paths` leaves out lends no files, unless it is in a shared folder. */
export function isSearched(
  skillFolder: string,
  config: Pick<Config, "paths" | "shared">,
  published: PublishedTree,
): boolean {
  const searched = withLinkTargets(published, config.paths?.map(cleanPath) ?? [""]);
  return [...searched, ...sharedFoldersOf(config)].some((folder) => isWithin(skillFolder, folder));
}
