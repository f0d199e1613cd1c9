import { resolve } from "node:path";
import type { Config } from "../../schema/config.ts";
import type { Unavailable } from "../../schema/manifest.ts";
import { UserError } from "../base/errors.ts";
import type { Page } from "../base/forge-url.ts";
import { isUrl, withoutCredentials } from "../base/repository-url.ts";
import type { GitLocation } from "../git/index.ts";
import { applyConfig } from "../model/apply-config.ts";
import type { Snapshot } from "../model/catalog.ts";
import type { RestrictedEntry } from "../model/publishing/restricted-sources.ts";
import type { Withdrawal } from "../model/publishing/withdrawals.ts";
import type { Tree } from "../tree/index.ts";

/** One source, as the operator or a local config named it. */
export interface SourceSpec {
  /** A folder, a git URL, or the URL or path of a manifest.json. */
  location: string;
  ref?: string;
  /** The sub-folder to read. */
  path?: string;
  /** For the address of a web page: its ref and sub-folder, until `resolvePage` has told them apart. */
  page?: Page;
  /** Set for every source but the first. */
  scope?: string;
  token?: string;
  /** The variable that a config names for its token. */
  tokenEnv?: string;
  /** Why it has no token although one is set, and what to do. Shown if the host refuses. */
  tokenAdvice?: string;
  /** It was found from the current folder, and nobody named it. */
  isDefault?: boolean;
  /** Picks the cached copy of a URL whose secrets are not at hand. */
  urlDigest?: string;
  /** The first config lists it, so it may well exclude the folder only to serve it under a scope. */
  isListed?: boolean;
  /** Only callers in one of these groups see it. */
  groups?: readonly string[];
}

export interface OpenOptions {
  /** Overrides the first source's `history`. */
  history?: string;
  /** For publishing: run every lint rule, date each skill, and refuse a history that is not whole. */
  publishing?: boolean;
  /** Sees each additional source before it is opened, and may refuse it or take its token away. */
  checkSpec?(spec: SourceSpec): SourceSpec;
  /** Also serve the sources that have `groups`. Only a server with sign-in does. */
  opensRestricted?: boolean;
  /** Open remote sources from the cache alone. */
  offline?: boolean;
  /** Of a git repository, fetch only the catalog's files, where the host allows it. */
  partial?: boolean;
  /** Of the additional sources that the operator named. */
  scopes?: string[];
  /** Set by a process that keeps its catalog up to date. */
  following?: Following;
  onWarning?(message: string): void;
  onProgress?(stage: string, done: number, total: number): void;
}

export interface Following {
  /** Each source as it was last opened. A remote one that has not changed is not opened again. */
  opened: Map<string, unknown>;
  /** A folder has changed, which is no reason to ask the remotes. */
  foldersOnly: boolean;
  signal: AbortSignal;
}

export interface OpenSource extends Snapshot {
  /** Absent from a manifest, which was configured when it was built. */
  config?: Config;
  /** What its configs withdraw. That is applied to its own skills already, and may also name other sources'. */
  withdrawals?: readonly Withdrawal[];
  /** The restricted sources in its configs. They stay secret even where a config's sources are ignored. */
  restrictedEntries?: readonly RestrictedEntry[];
  /** All its files, published or not. A manifest has none. */
  tree?: Tree;
  git?: GitLocation;
  /** The folder on this machine that the source is, when it is one. Only its config may name additional sources. */
  folder?: string;
}

export type OpenKind = (spec: SourceSpec, options: OpenOptions) => Promise<OpenSource>;

/** Whether an update looks like an accident. Skills that were removed or hidden are gone on purpose. */
export function isEmpty({
  manifest: { skills, unavailable },
  hidesAll,
}: Pick<Snapshot, "manifest" | "hidesAll">): boolean {
  return !hidesAll && skills.length === 0 && unavailable.every(({ cause }) => cause === "unreadable");
}

/** A build from an old copy could publish again what has since been withdrawn. */
export function mustBeFresh({ publishing, following }: OpenOptions): boolean {
  return Boolean(publishing) && !following;
}

/** The scopes of the restricted sources that a source's configs list, whether or not they are opened. */
export function restrictedScopesIn({ restrictedEntries = [] }: OpenSource): string[] {
  return restrictedEntries.map(({ scope }) => scope);
}

export function configured({ config, ...source }: OpenSource): OpenSource {
  return config ? { ...source, manifest: applyConfig(source.manifest, config) } : source;
}

export function refuseIfEmpty(
  { manifest, hidesAll }: Snapshot,
  { location, path }: SourceSpec,
  options: OpenOptions,
): void {
  // A config's withdrawals are listed whether or not this folder has those skills.
  const isHere = ({ cause, path }: Unavailable) => cause !== "withdrawn" || path !== undefined || options.following;
  if (manifest.skills.length > 0 || (manifest.unavailable.some(isHere) && !hidesAll)) return;
  const where =
    (path ? `the folder ${path} of ` : "") + (isUrl(location) ? withoutCredentials(location) : resolve(location));
  if (!hidesAll) throw new UserError(`There are no skills in ${where}; a skill is a folder with a SKILL.md.`);
  const problem = `There are no skills to publish in ${where}: all are excluded, outside "paths", fixtures or installed copies.`;
  // A running server must not go on with the skills that have just been hidden.
  if (!options.following) throw new UserError(problem);
  options.onWarning?.(problem);
}
