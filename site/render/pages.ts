import { rootFrom } from "../paths.ts";
import { routes } from "../routes/index.ts";
import { redirectsTo } from "../routes/moved.ts";
import type { Site } from "../site.ts";
import { escapeMarkup } from "./escape.ts";
import type { Page, PageLocals } from "./page.ts";

/** Every page, by path. */
export function pagesOf(site: Site): Map<string, Page> {
  const pages = new Map<string, Page>();
  const add = (more: Iterable<Page>) => {
    for (const page of more) if (!pages.has(page.path)) pages.set(page.path, page);
  };
  for (const route of routes) add(route(site));
  add(redirectsTo([...pages.values()], site));
  return pages;
}

export async function localsOf(site: Site, page: Page): Promise<PageLocals> {
  const root = rootFrom(page.path, site.url);
  const locals = { frame: site.frame, page, root, view: await page.view?.(root) };
  return page.isSelfContained ? (locals as PageLocals) : { ...locals, site };
}

export function sitemapOf(siteUrl: string, pages: Iterable<Page>): string {
  const listed = [...pages].filter(({ isListed }) => isListed);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">',
    ...listed.map(({ path }) => `<url><loc>${escapeMarkup(siteUrl + path)}</loc></url>`),
    "</urlset>\n",
  ].join("\n");
}
