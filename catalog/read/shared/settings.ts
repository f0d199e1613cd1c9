// What a config says about shared files.
import type { Config } from "../../../schema/config.ts";
import { cleanPath, isWithin } from "../../base/paths.ts";
import { withLinkTargets } from "../discover.ts";
import type { PublishedTree } from "../published-tree.ts";

export type SharingConfig = Pick<Config, "paths"> & { shared?: string[] };

export function sharedFoldersOf({ shared = [] }: SharingConfig): string[] {
  return shared.map((folder) => cleanPath(folder).replace(/\/\*\*?$/, ""));
}

/** A skill that `paths` leaves out lends no files, unless it is in a shared folder. */
export function isSearched(skillFolder: string, config: SharingConfig, published: PublishedTree): boolean {
  const searched = withLinkTargets(published, config.paths?.map(cleanPath) ?? [""]);
  return [...searched, ...sharedFoldersOf(config)].some((folder) => isWithin(skillFolder, folder));
}
