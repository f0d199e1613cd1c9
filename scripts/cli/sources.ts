import { UsageError } from "../../catalog/base/errors.ts";
import { retry } from "../../catalog/base/retry.ts";
import { counted } from "../../catalog/base/text.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { explainUnavailable } from "../../catalog/model/resolve.ts";
import { openCatalog } from "../../catalog/sources/open-catalog.ts";
import { parseSpec } from "../../catalog/sources/parse-spec.ts";
import type { OpenOptions, SourceSpec } from "../../catalog/sources/source.ts";
import { clearProgress, showProgress, warn } from "./terminal.ts";

export interface SourceFlags {
  ref?: string;
  history?: string;
}

const MAX_ABSENCES_NAMED = 10;

/** The sources that the operator named. `--ref` is the first one's, and the token goes only to its origin. */
export function namedSources(locations: readonly string[] = [], { ref }: SourceFlags = {}): SourceSpec[] {
  const [first = parseSpec(process.env.SKILLQUAY_SOURCE || "."), ...others] = locations.map(parseSpec);
  if (first.scope) throw new UsageError(`The first source has no scope: drop "${first.scope}=", or name it later.`);
  const token = process.env.SKILLQUAY_SOURCE_TOKEN?.trim() || undefined;
  const isSameOrigin = ({ location }: SourceSpec) =>
    /^https?:/.test(location) && URL.parse(location)?.origin === URL.parse(first.location)?.origin;
  return [
    { ...first, ref: ref ?? first.ref, token },
    ...others.map((spec) => (isSameOrigin(spec) ? { ...spec, token } : spec)),
  ];
}

/** For `--project`. An agent starts its servers and hooks in whichever folder the user started it in. */
export async function enterProject({ project }: { project?: boolean }): Promise<void> {
  if (project) process.chdir((await import("../../catalog/install/target.ts")).findTarget().root);
}

/** Opens the named sources, with progress and warnings on stderr. */
export async function openNamed(
  locations: readonly string[] | undefined,
  flags: SourceFlags,
  options: OpenOptions = {},
): Promise<Catalog> {
  const reporting = { history: flags.history, onWarning: warn, onProgress: showProgress, ...options };
  const catalog = await openCatalog(namedSources(locations, flags), reporting);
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

/** Nothing vanishes in silence: says which skills are in the source but not in the catalog. */
export function warnOfUnavailable({ manifest }: Catalog, warning = warn): void {
  const absent = manifest.unavailable.filter(({ cause }) => cause === "withheld" || cause === "unreadable");
  for (const entry of absent.slice(0, MAX_ABSENCES_NAMED)) warning(explainUnavailable(entry));
  const more = absent.length - MAX_ABSENCES_NAMED;
  if (more > 0) warning(`${counted(more, "more skill")} left out; skillquay lint names them all.`);
}
