import { setImmediate } from "node:timers/promises";
import { Catalog } from "../catalog/model/catalog.ts";
import type { Output } from "../catalog/publish/output.ts";
import type { OpenOptions } from "../catalog/sources/source.ts";
import { type Content, contentUrl } from "../schema/manifest.ts";
import { pagesOf, sitemapOf } from "./render/pages.ts";
import { writePage } from "./render/write-page.ts";
import { DIRECTORY_FILE } from "./search/files.ts";
import { startIndexing, stopPagefind } from "./search/pagefind-index.ts";
import { siteOf } from "./site.ts";

/** Adds the pages and their search index to what `publish` writes. Pagefind works in a process of its own meanwhile. */
export async function buildSite(
  source: Catalog,
  publish: () => Promise<Catalog>,
  output: Output,
  options: Pick<OpenOptions, "onProgress">,
): Promise<void> {
  try {
    const indexing = await startIndexing(source);
    const site = await siteOf(readingFrom(output, await publish()));
    const pages = pagesOf(site);
    let done = 0;
    for (const page of pages.values()) {
      await writePage(site, page, output);
      options.onProgress?.("Writing pages", ++done, pages.size);
      // Yields to the event loop, so that Pagefind gets its input and Ctrl+C works.
      await setImmediate();
    }
    site.memo.save();
    output.write(DIRECTORY_FILE, JSON.stringify(site.directory));
    if (site.url) output.write("sitemap.xml", sitemapOf(site.url, pages.values()));
    for (const [path, content] of [...site.assets.files, ...(await indexing.finished)]) output.write(path, content);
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
