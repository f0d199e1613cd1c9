// An additional source that fails costs only its own skills. Otherwise its outage, or a typo in its config, would keep
// the first source's changes from being served, withdrawals among them.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { digestOf } from "../base/digest.ts";
import { describeError, UserError } from "../base/errors.ts";
import { joinPath } from "../base/paths.ts";
import { isUrl } from "../base/repository-url.ts";
import { Catalog, entryOf } from "../model/catalog.ts";
import { hideReleases } from "../model/publishing/hide-releases.ts";
import { narrowSource } from "../model/publishing/narrow-source.ts";
import { withoutMentionsOf } from "../model/publishing/restricted-sources.ts";
import { withdrawalsInScope } from "../model/publishing/withdrawals.ts";
import { type ScopedSpec, warnOfIgnoredSources } from "./additional.ts";
import { openSource } from "./kinds.ts";
import { openIndex } from "./open-index.ts";
import { resolvePage } from "./parse-spec.ts";
import {
  configured,
  isEmpty,
  mustBeFresh,
  type OpenOptions,
  type OpenSource,
  refuseIfEmpty,
  restrictedScopesIn,
} from "./source.ts";

export interface Additional {
  spec: ScopedSpec;
  /** Empty, with the reason in `stale`, when the source is left out. */
  snapshot: OpenSource;
  /** Why it is left out. */
  failure?: unknown;
}

/** What a running server remembers of the source between refreshes. */
interface LastOpened {
  lastGood?: OpenSource;
  failure?: unknown;
}

export async function openAdditional(spec: ScopedSpec, first: OpenSource, options: OpenOptions): Promise<Additional> {
  const { scope, location } = spec;
  const onWarning = (message: string) => options.onWarning?.(`${scope}: ${message}`);
  try {
    const source = await openOrLastGood(spec, { ...options, onWarning });
    if (source.stale) await checkInstructions(source);
    const narrowed = narrowSource(source.manifest, spec, onWarning);
    const manifest = hideReleases(narrowed, withdrawalsInScope(first.withdrawals ?? [], scope), onWarning);
    const taken = new Set(first.manifest.skills.map(({ id }) => id));
    const twice = manifest.skills.map(({ id }) => joinPath(scope, id)).find((id) => taken.has(id));
    if (twice) throw new UserError(`Two sources both give the id ${twice}.`, "Give one of them another scope.");
    const stale = source.stale && `${scope}: ${source.stale}`;
    const revision = digestOf(JSON.stringify([source.revision, spec.include, spec.exclude]));
    return { spec, snapshot: { ...source, manifest, revision, stale } };
  } catch (failure) {
    // A build would take the source's skills off the site.
    if (mustBeFresh(options)) throw failure;
    const stale = `${scope}: This source is left out: ${describeError(failure)}`;
    options.onWarning?.(stale);
    const manifest = { ...first.manifest, sources: [], packs: [], plugins: undefined, unavailable: [], skills: [] };
    const folder = !isUrl(location) && existsSync(location) ? resolve(location) : undefined;
    return { spec, snapshot: { manifest, revision: "", stale, folder, read: async () => [] }, failure };
  }
}

/** The source as it is now or, in a running server, as it last was. */
async function openOrLastGood(spec: ScopedSpec, options: OpenOptions): Promise<OpenSource> {
  const { following, onWarning } = options;
  // A change of groups, or of which skills are taken, must not lose the last good version.
  const key = JSON.stringify([
    "additional",
    { ...spec, groups: undefined, include: undefined, exclude: undefined, removed: undefined },
  ]);
  const { lastGood, failure } = (following?.opened.get(key) ?? {}) as LastOpened;
  try {
    // An edit in a folder must not wait for a host that is known to be down.
    if (failure && following?.foldersOnly && isUrl(spec.location)) throw failure;
    const source = await openChecked(spec, options);
    if (lastGood && isEmpty(source)) throw new UserError("Its newest version has no skill that can be read.");
    following?.opened.set(key, { lastGood: source });
    return source;
  } catch (error) {
    following?.opened.set(key, { lastGood, failure: error });
    if (!lastGood) throw error;
    const stale = `Its last good version stays in service: ${describeError(error)}`;
    onWarning?.(stale);
    return { ...lastGood, stale };
  }
}

async function openChecked(listed: ScopedSpec, options: OpenOptions): Promise<OpenSource> {
  const spec = await resolvePage(options.checkSpec?.(listed) ?? listed, options);
  const source = await openSource(spec, options);
  refuseIfEmpty(source, spec, options);
  warnOfIgnoredSources(source.config, options);
  if (source.config) {
    // Its own config may list restricted sources, which are ignored but still secret.
    const own = configured(source);
    return { ...own, manifest: withoutMentionsOf(restrictedScopesIn(source), own.manifest) };
  }
  const { withoutUnsafeSkills } = await import("./manifest/rescan.ts");
  return { ...source, manifest: await withoutUnsafeSkills(new Catalog(source, openIndex)) };
}

/** One search index is built for all sources, and it needs every SKILL.md. An old copy may have lost some. */
async function checkInstructions(source: OpenSource): Promise<void> {
  const catalog = new Catalog(source, openIndex);
  try {
    for await (const _ of catalog.stream(catalog.skills, (skill) => [entryOf(skill)]));
  } catch (cause) {
    throw new UserError("Its last good version can no longer be read either.", undefined, { cause });
  }
}
