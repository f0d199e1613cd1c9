import { warningsOfUnknownIds } from "../model/apply-config.ts";
import { Catalog } from "../model/catalog.ts";
import { defaultScope } from "../model/scope.ts";
import { additionalSources } from "./additional.ts";
import { openSource } from "./kinds.ts";
import { merge } from "./merge.ts";
import { openAdditional } from "./open-additional.ts";
import { openIndex } from "./open-index.ts";
import { configured, isEmpty, type OpenOptions, refuseIfEmpty, type SourceSpec } from "./source.ts";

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
  const failed = additional.find(({ failure }) => failure);
  if (failed && isEmpty(snapshot)) throw failed.failure;
  const folders = [first, ...additional].flatMap(({ folder }) => folder ?? []);
  return new Catalog({ ...snapshot, folders }, openIndex);
}
