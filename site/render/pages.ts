import { getOrAdd } from "../../catalog/base/collections.ts";
import { rootFrom } from "../paths.ts";
import { changesRoute } from "../routes/changes.ts";
import { fileRoute } from "../routes/file.ts";
import { listRoute } from "../routes/list.ts";
import { redirectsTo } from "../routes/moved.ts";
import { plainPages } from "../routes/plain.ts";
import { skillRoute } from "../routes/skill.ts";
import { unavailableRoute } from "../routes/unavailable.ts";
import type { Site } from "../site.ts";
import { escapeMarkup } from "./escape.ts";
import type { Frame } from "./frame.ts";
import type { Page, PageLocals } from "./page.ts";

/** When two routes give the same path, the earlier route wins. */
const ROUTES = [() => plainPages, listRoute, skillRoute, fileRoute, changesRoute, unavailableRoute];

/** Every page, by path. */
export function pagesOf(site: Site): Map<string, Page> {
  const pages = new Map<string, Page>();
  const add = (more: Iterable<Page>) => {
    for (const page of more) getOrAdd(pages, page.path, () => page);
  };
  for (const route of ROUTES) add(route(site));
  add(redirectsTo([...pages.values()], site));
  return pages;
}

export async function localsOf(site: Site, frame: Frame, page: Page): Promise<PageLocals> {
  const root = rootFrom(page.path, site.url);
  const locals = { frame, page, root, view: await page.view?.(root) };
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
