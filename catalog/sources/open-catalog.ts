import { resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { isUrl, withoutCredentials } from "../base/repository-url.ts";
import { applyConfig, warningsOfUnknownIds } from "../model/apply-config.ts";
import { Catalog, type Snapshot } from "../model/catalog.ts";
import { hideReleases } from "../model/hide-releases.ts";
import { defaultScope } from "../model/scope.ts";
import { withdrawalsInScope } from "../model/withdrawals.ts";
import { additionalSources, type ScopedSpec, warnOfIgnoredSources } from "./additional.ts";
import { openSource } from "./kinds.ts";
import { merge } from "./merge.ts";
import { openIndex } from "./open-index.ts";
import type { OpenOptions, OpenSource, SourceSpec } from "./source.ts";

/** The one way from sources to a catalog. */
export async function openCatalog(sources: readonly SourceSpec[], options: OpenOptions = {}): Promise<Catalog> {
  const [spec = { location: "." }, ...named] = sources;
  const scopes = named.map(({ scope, location }) => scope ?? defaultScope(location));
  const first = await openSource(spec, { ...options, scopes });
  const additional = await Promise.all(
    additionalSources(first, named, options).map((spec) => openAdditional(spec, first, options)),
  );
  // A catalog may be nothing but a config that gathers others.
  if (additional.length === 0) refuseIfEmpty(first, spec, options);
  // The first config is applied last, since it may speak of any source's skills.
  const snapshot = configured({ ...merge(first, additional), config: first.config });
  if (options.publishing && first.config) {
    for (const warning of warningsOfUnknownIds(snapshot.manifest, first.config)) options.onWarning?.(warning);
  }
  const folders = [first, ...additional].flatMap(({ folder }) => folder ?? []);
  return new Catalog({ ...snapshot, folders }, openIndex);
}

async function openAdditional(spec: ScopedSpec, { withdrawals = [] }: OpenSource, options: OpenOptions) {
  const scoped = { ...options, onWarning: (message: string) => options.onWarning?.(`${spec.scope}: ${message}`) };
  const source = await openSource(options.checkSpec?.(spec) ?? spec, scoped);
  refuseIfEmpty(source, spec, scoped);
  warnOfIgnoredSources(source.config, scoped);
  const own = source.config ? configured(source) : await rescanned(source);
  const manifest = hideReleases(own.manifest, withdrawalsInScope(withdrawals, spec.scope), scoped.onWarning);
  const snapshot = { ...own, manifest };
  return { scope: spec.scope, snapshot, folder: source.folder };
}

function configured({ config, ...snapshot }: OpenSource): Snapshot {
  return config ? { ...snapshot, manifest: applyConfig(snapshot.manifest, config) } : snapshot;
}

async function rescanned(snapshot: Snapshot): Promise<Snapshot> {
  const { withoutUnsafeSkills } = await import("./manifest/rescan.ts");
  return { ...snapshot, manifest: await withoutUnsafeSkills(new Catalog(snapshot, openIndex)) };
}

function refuseIfEmpty({ manifest, hidesAll }: Snapshot, { location, path }: SourceSpec, options: OpenOptions): void {
  if (manifest.skills.length > 0 || (manifest.unavailable.length > 0 && !hidesAll)) return;
  const where =
    (path ? `the folder ${path} of ` : "") + (isUrl(location) ? withoutCredentials(location) : resolve(location));
  if (!hidesAll) throw new UserError(`There are no skills in ${where}; a skill is a folder with a SKILL.md.`);
  const problem = `There are no skills to publish in ${where}: all are excluded, outside "paths", fixtures or installed copies.`;
  // A running server must not go on with the skills that have just been hidden.
  if (!options.following) throw new UserError(problem);
  options.onWarning?.(problem);
}
