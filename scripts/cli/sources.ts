import { retry } from "../../catalog/base/retry.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { omissionsOfSkills } from "../../catalog/model/omissions.ts";
import { namedSources } from "../../catalog/sources/named-sources.ts";
import { openCatalog } from "../../catalog/sources/open-catalog.ts";
import type { OpenOptions } from "../../catalog/sources/source.ts";
import { clearProgress, showProgress, warn } from "./terminal.ts";

export interface SourceFlags {
  ref?: string;
  history?: string;
}

/** For `--project`. An agent starts its servers and hooks in whichever folder the user started it in. */
export async function enterProject({ project }: { project?: boolean }): Promise<void> {
  if (project) process.chdir((await import("../../catalog/install/target.ts")).findTarget().root);
}

/** Progress and warnings go to stderr. */
export const openOptionsOf = ({ history }: SourceFlags) => ({ history, onWarning: warn, onProgress: showProgress });

export async function openNamed(
  locations: readonly string[] | undefined,
  flags: SourceFlags,
  options: OpenOptions = {},
): Promise<Catalog> {
  const catalog = await openCatalog(namedSources(locations, flags), { ...openOptionsOf(flags), ...options });
  clearProgress();
  return catalog;
}

/** The same for work that reads files: if it meets a source in mid-deploy, the source is opened once more. */
export function withNamed(
  locations: readonly string[] | undefined,
  flags: SourceFlags,
  work: (catalog: Catalog) => Promise<void>,
): Promise<void> {
  return retry(async () => work(await openNamed(locations, flags)));
}

/** Names the skills that the catalog could not take in, and the files that its skills lack. */
export function warnOfUnavailable({ manifest }: Catalog): void {
  for (const omission of omissionsOfSkills(manifest)) warn(omission);
}
