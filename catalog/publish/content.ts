import { setImmediate } from "node:timers/promises";
import { contentUrl, FILES_URL } from "../../schema/content-url.ts";
import { jsonSchemaFiles } from "../../schema/json-schemas.ts";
import { type Content, type Manifest, manifestSchema, type Release, type Skill } from "../../schema/manifest.ts";
import { MANIFEST_FILE } from "../../schema/names.ts";
import { formatManifest } from "../../schema/packed-manifest.ts";
import { contentOf } from "../base/digest.ts";
import { byDigest, LoopCache } from "../cache/cached.ts";
import type { Catalog, WithBytes } from "../model/catalog.ts";
import { storedReleasesOf } from "../model/shared-files.ts";
import { SEARCH_FORMAT } from "../search-index/search-index.ts";
import type { Output } from "./output.ts";
import { zipOf } from "./zip.ts";

export interface PublishOptions {
  onProgress?(stage: string, done: number, total: number): void;
  /** Where the output will be hosted. Overrides the config's. */
  url?: string;
}

/** Writes the manifest and all that it points to. Gives back the catalog as published, with its archives. */
export async function publishContent(
  catalog: Catalog,
  output: Pick<Output, "write">,
  options: PublishOptions,
): Promise<Catalog> {
  const written = new Set<string>();
  function store({ bytes, digest, size }: WithBytes<Content>, extension?: "zip"): Content {
    const path = contentUrl({ filesUrl: FILES_URL }, { digest, size }, extension);
    if (!written.has(path)) output.write(path, bytes);
    written.add(path);
    return { digest, size };
  }
  const storeNew = (bytes: Uint8Array, extension?: "zip") => store({ ...contentOf(bytes), bytes }, extension);

  const releases = catalog.skills.flatMap(storedReleasesOf);
  const archives = new Map<Skill | Release, Content>();
  const cache = new LoopCache("zips");
  for await (const [release, files] of catalog.stream(releases, ({ files }) => files)) {
    for (const file of files) store(file);
    cache.startItem(`${release.path}@${release.version}`);
    archives.set(release, storeNew(await cache.get(zipOf, files.map(byDigest)), "zip"));
    options.onProgress?.("Writing files", archives.size, releases.length);
    // Yields to the event loop, so that Ctrl+C works and the site's indexer gets its input.
    await setImmediate();
  }
  cache.save();
  const shared = new Map(releases.flatMap((release) => release.shared ?? []).map((file) => [file.digest, file]));
  for await (const [, files] of catalog.stream(shared.values(), (file) => [file]))
    for (const file of files) store(file);
  const { logo } = catalog.manifest;
  for (const file of await catalog.readFiles(logo ? [logo] : [])) store(file);

  const withArchive = <Any extends Skill | Release>(release: Any) => ({ ...release, archive: archives.get(release) });
  const skills = catalog.skills.map((skill) => ({ ...withArchive(skill), releases: skill.releases?.map(withArchive) }));
  const search = { ...storeNew((await catalog.searchIndex()).bytes), format: SEARCH_FORMAT };
  const url = options.url ?? catalog.manifest.url;
  // Parsing puts keys in the schema's order, and proves that every reader will accept the result.
  const manifest: Manifest = manifestSchema.parse({ ...catalog.manifest, url, search, filesUrl: FILES_URL, skills });
  output.write(MANIFEST_FILE, formatManifest(manifest));
  for (const [name, text] of jsonSchemaFiles()) output.write(`schema/${name}`, text);
  return catalog.withManifest(manifest);
}
