import { counted } from "../base/text.ts";
import { warningsOfUnknownIds } from "../model/apply-config.ts";
import type { Catalog } from "../model/catalog.ts";
import { defaultScope } from "../model/scope.ts";
import { additionalSources, restrictedSources, type ScopedSpec } from "./additional.ts";
import { openSource } from "./kinds.ts";
import { openAdditional } from "./open-additional.ts";
import { withoutRestrictedSkills } from "./overlap.ts";
import { resolvePage } from "./parse-spec.ts";
import { isEmpty, type OpenOptions, refuseIfEmpty, restrictedScopesIn, type SourceSpec } from "./source.ts";
import { CatalogViews, type OpenedSource } from "./views.ts";

/** The one way from sources to a catalog. It has nothing of a restricted source. */
export async function openCatalog(sources: readonly SourceSpec[], options: OpenOptions = {}): Promise<Catalog> {
  return (await openViews(sources, options)).unrestricted;
}

/** The same for a server, whose callers may see different sources. */
export async function openViews(sources: readonly SourceSpec[], options: OpenOptions): Promise<CatalogViews> {
  const [given = { location: ".", isDefault: true }, ...named] = sources;
  const spec = await resolvePage(given, options);
  const scopes = named.map(({ scope, location }) => scope ?? defaultScope(location));
  const opened = await openSource(spec, { ...options, scopes });
  const restricted = restrictedSources(opened);
  const first = withoutRestrictedSkills(opened, spec, restricted, options);

  async function open(spec: ScopedSpec): Promise<OpenedSource> {
    const { groups, isListed } = spec;
    const { snapshot, ...rest } = await openAdditional(spec, first, options);
    return {
      ...rest,
      groups,
      isListed,
      snapshot: groups ? snapshot : withoutRestrictedSkills(snapshot, spec, restricted, options),
    };
  }
  const listed = additionalSources({ ...first, isNamed: !spec.isDefault }, named, options);
  const wanted = listed.filter(({ groups }) => !groups || options.opensRestricted);
  if (wanted.length < listed.length) {
    const count = counted(listed.length - wanted.length, "source");
    options.onWarning?.(`Left out ${count} with "groups", which only serve --http --oidc-issuer gives out.`);
  }
  const additional = await Promise.all(wanted.map(open));

  // A running server must not go on with skills that have just been restricted, even if nothing else is left.
  const hidesAll =
    first.hidesAll || (restricted.length > 0 && first.manifest.skills.length === 0 && options.following !== undefined);
  // A catalog may be nothing but a config that gathers others.
  if (additional.length === 0) refuseIfEmpty({ ...first, hidesAll }, spec, options);
  const views = new CatalogViews({ ...first, hidesAll }, additional);
  if (options.publishing && first.config) {
    const warnings = warningsOfUnknownIds(views.unrestricted.manifest, first.config, restrictedScopesIn(first));
    for (const warning of warnings) options.onWarning?.(warning);
  }
  const failed = additional.find(({ failure }) => failure);
  if (failed && isEmpty(views.unrestricted)) throw failed.failure;
  return views;
}
