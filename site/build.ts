import { Catalog } from "../catalog/model/catalog.ts";
import type { Output } from "../catalog/publish/output.ts";
import type { OpenOptions } from "../catalog/sources/source.ts";
import { contentUrl } from "../schema/content-url.ts";
import type { Content } from "../schema/manifest.ts";
import { startIndexing, stopPagefind } from "./search/pagefind-index.ts";

/** Adds the pages and their search index to what `publish` writes. Pagefind works in a process of its own meanwhile. */
export async function buildSite(
  source: Catalog,
  publish: () => Promise<Catalog>,
  output: Output,
  options: Pick<OpenOptions, "onProgress">,
): Promise<void> {
  try {
    const indexing = await startIndexing(source);
    // Loaded only now, so that Pagefind, which takes longest, starts sooner.
    const { writeSite } = await import("./render/write-site.ts");
    await writeSite(readingFrom(output, await publish()), output, options);
    for (const [path, content] of await indexing.finished) output.write(path, content);
  } finally {
    await stopPagefind();
  }
}

/** Pages read a few files at a time, which the output gives far sooner than git or a remote host. */
function readingFrom(output: Output, published: Catalog): Catalog {
  const { manifest, revision } = published;
  const read = async (files: readonly Content[]) => files.map((file) => output.read(contentUrl(manifest, file)));
  return new Catalog({ manifest, revision, read, checksDigests: true }, () => published.searchIndex());
}
