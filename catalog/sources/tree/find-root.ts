// A folder inside a catalog is that part of the catalog. Read alone, it would give up the drafts that the config excludes.
import { isConfigFile } from "../../../schema/names.ts";
import { holds } from "../../base/disk-paths.ts";
import { ancestorsOf, baseName, parentOf } from "../../base/paths.ts";
import { gitIn, records } from "../../git/local.ts";
import { upwardsInCheckout } from "../../tree/checkout.ts";
import type { OpenSource } from "../source.ts";

/** The nearest folder with a config, at or above this one and inside its checkout. */
export function configuredCatalog(folder: string): string | undefined {
  return upwardsInCheckout(folder).find((above) => holds(above, isConfigFile));
}

/** The same in a commit, and the folder itself when there is none. */
export async function catalogInCommit(repository: string, commit: string, folder: string): Promise<string> {
  if (folder === "") return folder;
  const folders = [folder, ...ancestorsOf(folder)];
  const pathspecs = folders.map((path) => `${path || "."}/`);
  const paths = await gitIn(repository).raw([
    "ls-tree",
    "-z",
    "--name-only",
    "--full-tree",
    commit,
    "--",
    ...pathspecs,
  ]);
  const configs = records(paths).filter((path) => isConfigFile(baseName(path)));
  return folders.find((above) => configs.some((config) => parentOf(config) === above)) ?? folder;
}

/** Whoever names a folder of which the catalog serves nothing, such as a draft, wants it read alone. */
export async function partOrAlone(part: Promise<OpenSource>, alone: () => Promise<OpenSource>): Promise<OpenSource> {
  const source = await part;
  const { skills, unavailable } = source.manifest;
  return skills.length + unavailable.length > 0 ? source : alone();
}
