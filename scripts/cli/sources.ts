import { UsageError } from "../../catalog/base/errors.ts";
import { retry } from "../../catalog/base/retry.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { omissionsOfSkills } from "../../catalog/model/omissions.ts";
import { openCatalog } from "../../catalog/sources/open-catalog.ts";
import { parseSpec } from "../../catalog/sources/parse-spec.ts";
import type { OpenOptions, SourceSpec } from "../../catalog/sources/source.ts";
import { withSourceToken } from "../../catalog/sources/source-token.ts";
import { clearProgress, showProgress, warn } from "./terminal.ts";

export interface SourceFlags {
  ref?: string;
  history?: string;
}

/** The sources that the operator named, with the token. `--ref` is the first one's. */
export function namedSources(locations: readonly string[] = [], { ref }: SourceFlags = {}): SourceSpec[] {
  const usual = process.env.SKILLQUAY_SOURCE;
  const [first = usual ? parseSpec(usual) : { location: ".", isDefault: true }, ...others] = locations.map(parseSpec);
  if (first.scope) throw new UsageError(`The first source has no scope: drop "${first.scope}=", or name it later.`);
  return withSourceToken([{ ...first, ref: ref ?? first.ref }, ...others]);
}

/** For `--project`. An agent starts its servers and hooks in whichever folder the user started it in. */
export async function enterProject({ project }: { project?: boolean }): Promise<void> {
  if (project) process.chdir((await import("../../catalog/install/target.ts")).findTarget().root);
}

export async function openNamed(
  locations: readonly string[] | undefined,
  flags: SourceFlags,
  options: OpenOptions = {},
): Promise<Catalog> {
  return openReporting(namedSources(locations, flags), { history: flags.history, ...options });
}

/** Opens sources with progress and warnings on stderr. */
export async function openReporting(sources: readonly SourceSpec[], options: OpenOptions): Promise<Catalog> {
  const catalog = await openCatalog(sources, { onWarning: warn, onProgress: showProgress, ...options });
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
export function warnOfUnavailable({ manifest }: Catalog, warning = warn): void {
  for (const omission of omissionsOfSkills(manifest)) warning(omission);
}
