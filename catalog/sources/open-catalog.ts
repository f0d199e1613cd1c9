import { describeError, UserError } from "../base/errors.ts";
import { counted } from "../base/text.ts";
import { warningsOfUnknownIds } from "../model/apply-config.ts";
import type { Catalog } from "../model/catalog.ts";
import { defaultScope } from "../model/scope.ts";
import { additionalSources, type ScopedSpec } from "./additional.ts";
import { openSource } from "./kinds.ts";
import { type Additional, openAdditional } from "./open-additional.ts";
import { resolvePage } from "./parse-spec.ts";
import type { RestrictedSource } from "./restricted/overlap.ts";
import {
  isEmpty,
  mustBeFresh,
  type OpenOptions,
  type OpenSource,
  refuseIfEmpty,
  restrictedScopesIn,
  type SourceSpec,
} from "./source.ts";
import { CatalogViews } from "./views.ts";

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
  const listed = additionalSources({ ...opened, isNamed: !spec.isDefault }, named, options);
  const { first, all } = await openSeparated(opened, spec, listed, options);

  const additional = all.filter(({ spec }) => !spec.groups || options.opensRestricted);
  if (additional.length < all.length) {
    const count = counted(all.length - additional.length, "source");
    options.onWarning?.(`Left out ${count} with "groups", which only serve --http --oidc-issuer gives out.`);
  }
  // A running server must not go on with skills that have just been restricted, even if nothing else is left.
  const hasRestrictions = listed.some(({ groups }) => groups);
  const hidesAll =
    first.hidesAll || (hasRestrictions && first.manifest.skills.length === 0 && options.following !== undefined);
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

/** For lint: fails where a build would, as far as the sources on this machine show it. */
export async function checkRestrictedSources(folder: string): Promise<void> {
  const { isRemote } = await import("./restricted/places.ts");
  const spec = { location: folder };
  const first = await openSource(spec, {});
  const local = additionalSources({ ...first, isNamed: false }, [], {}).filter(({ location }) => !isRemote(location));
  await openSeparated(first, spec, local, {}, true);
}

/** Opens the additional sources, and takes what is restricted out of every other source. */
async function openSeparated(
  first: OpenSource,
  firstSpec: SourceSpec,
  listed: readonly ScopedSpec[],
  options: OpenOptions,
  mustBeClear = mustBeFresh(options),
): Promise<{ first: OpenSource; all: Additional[] }> {
  // A restricted source that is not served is read only to recognise its content, and its warnings would name skills.
  const silently = { ...options, publishing: false, onWarning: undefined, onProgress: undefined };
  const opened = await Promise.all(
    listed.map((spec) => openAdditional(spec, first, spec.groups && !options.opensRestricted ? silently : options)),
  );
  const restricted = opened.flatMap(({ spec, snapshot, failure }): RestrictedSource | [] =>
    spec.groups ? { spec, failure, source: failure ? undefined : snapshot } : [],
  );
  const missing = restricted.find(({ source }) => !source || source.stale);
  if (missing && mustBeClear) {
    const reason = missing.source?.stale ?? describeError(missing.failure);
    const hint =
      "Without it, its skills cannot be kept out of the other sources. Correct its entry, or give it a token.";
    throw new UserError(`The restricted source ${missing.spec.scope} cannot be read: ${reason}`, hint);
  }

  async function unopenedIn(source: OpenSource, spec: SourceSpec) {
    if (!source.restrictedEntries?.length) return [];
    return (await import("./restricted/unopened.ts")).unopenedRestrictedSources(source, spec, restricted, options);
  }
  // What the first source's configs restrict holds for all. Another's holds only for itself.
  restricted.push(...(await unopenedIn(first, firstSpec)));
  async function separate(whole: OpenSource, spec: SourceSpec) {
    let source = whole;
    const own = whole === first ? [] : await unopenedIn(whole, spec);
    for (const each of [...restricted, ...own].filter((each) => each.spec !== spec)) {
      const overlap = await (await import("./restricted/overlap.ts")).withoutRestricted(source, spec, each);
      const hint = 'Keep each skill in one of the two, or leave it out with "exclude".';
      if (overlap.isUnclear && mustBeClear) throw new UserError(overlap.warning ?? "", hint);
      if (overlap.warning) options.onWarning?.(overlap.warning);
      source = overlap.source;
    }
    return source;
  }
  const all = [];
  for (const each of opened) all.push({ ...each, snapshot: await separate(each.snapshot, each.spec) });
  return { first: await separate(first, firstSpec), all };
}
