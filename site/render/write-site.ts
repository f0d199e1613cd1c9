import { setImmediate } from "node:timers/promises";
import { getOrAdd } from "../../catalog/base/collections.ts";
import { digestOf } from "../../catalog/base/digest.ts";
import { type Unkeyed, unkeyed } from "../../catalog/cache/cached.ts";
import { entryName } from "../../catalog/cache/entries.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import type { Output } from "../../catalog/publish/output.ts";
import type { OpenOptions } from "../../catalog/sources/source.ts";
import { NOT_FOUND } from "../paths.ts";
import { type Site, siteOf } from "../site.ts";
import { renderTemplate } from "./astro.ts";
import { dataFiles } from "./data-files.ts";
import { frameOf } from "./frame.ts";
import type { PageLocals } from "./page.ts";
import { localsOf, pagesOf, sitemapOf } from "./pages.ts";

/** Writes all of the site but Pagefind's files. */
export async function writeSite(
  catalog: Catalog,
  output: Output,
  options: Pick<OpenOptions, "onProgress">,
): Promise<void> {
  const site = await siteOf(catalog);
  const pages = pagesOf(site);
  const frame = frameOf(site);
  let done = 0;
  for (const page of pages.values()) {
    site.cache.startItem(page.path);
    await writePage(site, await localsOf(site, frame, page), output);
    options.onProgress?.("Writing pages", ++done, pages.size);
    // Yields to the event loop, so that Pagefind gets its input and Ctrl+C works.
    await setImmediate();
  }
  site.cache.save();
  if (site.url) output.write("sitemap.xml", sitemapOf(site.url, pages.values()));
  for (const [path, content] of site.assets.files) output.write(path, content);
  for (const [path, make] of dataFiles) output.write(path, await make(site));
}

/** Renders a page, unless the output already has what that would give. */
async function writePage(site: Site, locals: PageLocals, output: Output): Promise<void> {
  const { page } = locals;
  const path = page.path === NOT_FOUND ? page.path : `${page.path}index.html`;
  const toJSON = () => ({ ...locals, frame: keyOf(locals.frame), view: keyOf(Object.entries(locals.view as object)) });
  const input = { path, locals: { ...locals, toJSON }, output: unkeyed(output) };
  if (page.isSelfContained) await site.cache.get(write, input, { isReusable: (digest) => output.keep(path, digest) });
  else await write(input);
}

async function write({ path, locals, output }: { path: string; locals: PageLocals; output: Unkeyed<Output> }) {
  const bytes = await renderTemplate(locals);
  output.value.write(path, bytes);
  return digestOf(bytes);
}

const keys = new WeakMap<object, string>();

/** One skill is in many views, and is hashed once. */
function keyOf(part: unknown): unknown {
  if (Array.isArray(part)) return part.map(keyOf);
  if (typeof part !== "object" || part === null) return part;
  return getOrAdd(keys, part, () => entryName(part));
}
