import { resolve } from "node:path";
import { digestOf } from "../base/digest.ts";
import { UserError } from "../base/errors.ts";
import { isUrl, withoutCredentials } from "../base/repository-url.ts";
import { applyConfig } from "../model/apply-config.ts";
import { Catalog, type Snapshot } from "../model/catalog.ts";
import { additionalSources, type ScopedSpec, warnOfIgnoredSources } from "./additional.ts";
import { openSource } from "./kinds.ts";
import { merge } from "./merge.ts";
import { openIndex } from "./open-index.ts";
import type { OpenOptions, OpenSource, SourceSpec } from "./source.ts";

/** The one way from sources to a catalog. */
export async function openCatalog(sources: readonly SourceSpec[], options: OpenOptions = {}): Promise<Catalog> {
  const [spec = { location: "." }, ...named] = sources;
  const first = await openSource(spec, options);
  const additional = await Promise.all(
    additionalSources(first, named, options).map((spec) => openAdditional(spec, options)),
  );
  // A catalog may be nothing but a config that gathers others.
  if (additional.length === 0) refuseIfEmpty(first, spec);
  // The first config is applied last, since it may speak of any source's skills.
  const snapshot = configured({ ...merge(first, additional), config: first.config }, options);
  const folders = [first, ...additional].flatMap(({ folder }) => folder ?? []);
  return new Catalog({ ...snapshot, folders }, openIndex);
}

async function openAdditional(spec: ScopedSpec, options: OpenOptions) {
  const scoped = { ...options, onWarning: (message: string) => options.onWarning?.(`${spec.scope}: ${message}`) };
  const source = await openSource(options.checkSpec?.(spec) ?? spec, scoped);
  refuseIfEmpty(source, spec);
  warnOfIgnoredSources(source.config, scoped);
  const snapshot = source.config ? configured(source, scoped) : await rescanned(source);
  return { scope: spec.scope, snapshot, folder: source.folder };
}

function configured({ config, ...snapshot }: OpenSource, { onWarning = () => {} }: OpenOptions): Snapshot {
  if (!config) return snapshot;
  const revision = digestOf(snapshot.revision + JSON.stringify(config));
  return { ...snapshot, revision, manifest: applyConfig(snapshot.manifest, config, onWarning) };
}

async function rescanned(snapshot: Snapshot): Promise<Snapshot> {
  const { withoutUnsafeSkills } = await import("./manifest/rescan.ts");
  return { ...snapshot, manifest: await withoutUnsafeSkills(new Catalog(snapshot, openIndex)) };
}

function refuseIfEmpty({ manifest }: Snapshot, { location, path }: SourceSpec): void {
  if (manifest.skills.length + manifest.unavailable.length > 0) return;
  const place =
    (path ? `the folder ${path} of ` : "") + (isUrl(location) ? withoutCredentials(location) : resolve(location));
  throw new UserError(`There are no skills in ${place}; a skill is a folder with a SKILL.md.`);
}
