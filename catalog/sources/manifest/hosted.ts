import { join } from "node:path";
import pLimit from "p-limit";
import pMap from "p-map";
import { contentUrl } from "../../../schema/content-url.ts";
import { formatBytes, limits } from "../../../schema/limits.ts";
import type { Manifest } from "../../../schema/manifest.ts";
import { digestOf } from "../../base/digest.ts";
import { ContentError, UserError } from "../../base/errors.ts";
import { decodeText } from "../../base/text.ts";
import { entryName, markUsed, readEntry, writeEntry } from "../../cache/entries.ts";
import { cacheDirectory } from "../../cache/location.ts";
import { SEARCH_FORMAT } from "../../search-index/search-index.ts";
import { publishedIndex } from "../open-index.ts";
import { urlDigestOf } from "../remote/credentials.ts";
import { openRemote, type Remote } from "../remote/open-remote.ts";
import { defaultRetryPolicy, type RetryPolicy } from "../remote/retry-policy.ts";
import type { OpenKind, OpenSource, SourceSpec } from "../source.ts";
import { type FileRequest, ManifestHost, type Validators } from "./host.ts";
import { loadManifest, type ManifestFile, mismatchError, refuseRef } from "./load.ts";

/** `url` is where the manifest was found, after any redirects. */
interface ManifestState extends Validators {
  digest: string;
  /** The digest of its search index, once that is in the cache. */
  index?: string;
}

interface Poll {
  state: ManifestState;
  indexFailure?: unknown;
}

const MANIFEST: FileRequest = {
  maxBytes: limits.manifestBytes,
  deniedStatuses: [401, 403],
  isExpected: (bytes) => decodeText(bytes).includes('"schemaVersion"'),
  // A proxy's copy may be older than one that we have already seen.
  headers: { "cache-control": "no-cache" },
};
const MAX_DOWNLOADS_AT_ONCE = 8;

/** A built catalog on a web host. */
export const open: OpenKind = (spec, options) => openRemote(new ManifestSource(spec), spec, options);

class ManifestSource implements Remote<ManifestState> {
  readonly location: string;
  readonly #spec: SourceSpec;
  readonly #host: ManifestHost;
  readonly #limit = pLimit(MAX_DOWNLOADS_AT_ONCE);
  /** What `update` has just loaded, for `open` to take. */
  #loaded: { digest: string; snapshot: Pick<OpenSource, "manifest" | "revision"> } | undefined;

  constructor(spec: SourceSpec) {
    this.#spec = spec;
    this.#host = new ManifestHost(spec);
    this.location = this.#host.location;
    refuseRef(spec, this.location);
  }

  async update(last: ManifestState | undefined, retryPolicy: RetryPolicy): Promise<ManifestState> {
    const first = await this.#poll(last, retryPolicy);
    // In the middle of a deploy the manifest can be older or newer than the files beside it.
    const isMismatch = first.indexFailure instanceof ContentError;
    const { state, indexFailure } = isMismatch ? await this.#poll(last, retryPolicy) : first;
    // With no better copy to fall back on, all but search still works.
    if (indexFailure && last?.index) throw indexFailure;
    return state;
  }

  async open(state: ManifestState, retryPolicy: RetryPolicy): Promise<OpenSource> {
    const loaded = this.#loaded?.digest === state.digest ? this.#loaded.snapshot : undefined;
    const bytes = () => this.#bytesOf(state, retryPolicy);
    const snapshot = loaded ?? (await loadManifest(this.location, this.#spec, state.digest, bytes));
    const readOne = (file: ManifestFile) => this.#read(file, snapshot.manifest, state.url, defaultRetryPolicy());
    const read: OpenSource["read"] = (files) => pMap(files, readOne, { concurrency: MAX_DOWNLOADS_AT_ONCE });
    return { ...snapshot, read, checksDigests: true };
  }

  /** Fetches the manifest if it has changed, and then its index. */
  async #poll(last: ManifestState | undefined, retryPolicy: RetryPolicy): Promise<Poll> {
    for (const digest of [last?.digest, last?.index]) {
      if (digest) markUsed(join(cacheDirectory(), "downloads", this.#entryOf(digest)));
    }
    const { status, bytes, ...validators } = await this.#host.get(
      this.location,
      { ...MANIFEST, validators: last },
      retryPolicy,
    );
    if (last && status === 304) return { state: last };
    if (!bytes) throw noManifest(this.location, status);
    const digest = digestOf(bytes);
    if (digest === last?.digest) return { state: { ...last, ...validators } };

    const snapshot = await loadManifest(this.location, this.#spec, digest, async () => bytes);
    this.#loaded = { digest, snapshot };
    writeEntry("downloads", this.#entryOf(digest), bytes);
    const state = { ...validators, digest };
    return this.#fetchIndex(snapshot.manifest, state.url, retryPolicy).then(
      (index) => ({ state: { ...state, index } }),
      (indexFailure: unknown) => ({ state, indexFailure }),
    );
  }

  /** A copy that is to outlast its host needs its index. An additional source's is not used: one is built for all. */
  async #fetchIndex(manifest: Manifest, base: string, retryPolicy: RetryPolicy): Promise<string | undefined> {
    const { search, skills } = manifest;
    if (search?.format !== SEARCH_FORMAT || this.#spec.scope) return undefined;
    publishedIndex(
      await this.#read({ ...search, path: "The search index" }, manifest, base, retryPolicy),
      skills.length,
    );
    return search.digest;
  }

  async #read(file: ManifestFile, manifest: Manifest, base: string, retryPolicy: RetryPolicy): Promise<Uint8Array> {
    const entry = this.#entryOf(file.digest);
    const cached = () => {
      const bytes = readEntry("downloads", entry);
      return bytes?.length === file.size ? bytes : undefined;
    };
    const download = async () => {
      const address = new URL(contentUrl(manifest, file), base).href;
      const isExpected = (bytes: Buffer) => bytes.length === file.size && digestOf(bytes) === file.digest;
      const request = { maxBytes: file.size, deniedStatuses: [401], isExpected };
      const { status, bytes } = await this.#host.get(address, request, retryPolicy);
      if (status >= 300) throw mismatchError(file, address, `is missing (${status})`);
      if (!bytes || !isExpected(bytes)) throw mismatchError(file, address, "does not match its digest");
      writeEntry("downloads", entry, bytes);
      return bytes;
    };
    // By its turn, another request may have brought the file in.
    return cached() ?? this.#limit(() => cached() ?? download());
  }

  /** Needed only when the checked manifest is not in the cache, as after an upgrade. */
  async #bytesOf({ digest }: ManifestState, retryPolicy: RetryPolicy): Promise<Uint8Array> {
    const cached = readEntry("downloads", this.#entryOf(digest));
    if (cached) return cached;
    const { bytes } = await this.#host.get(this.location, MANIFEST, retryPolicy);
    if (!bytes || digestOf(bytes) !== digest)
      throw mismatchError({ path: "The manifest" }, this.location, "has changed");
    writeEntry("downloads", this.#entryOf(digest), bytes);
    return bytes;
  }

  /** Each source has its own entries, so that none can be answered with another's private files by naming a digest. */
  #entryOf(digest: string): string {
    return entryName([urlDigestOf(this.#spec, this.location), digest]);
  }
}

function noManifest(location: string, status: number): UserError {
  const limit = formatBytes(limits.manifestBytes);
  if (status < 300) return new UserError(`${location} is past the limit of ${limit} for a manifest.`);
  return new UserError(`There is no manifest at ${location} (${status}); check the URL, and that it is deployed.`);
}
