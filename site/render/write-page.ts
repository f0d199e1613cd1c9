import { digestOf } from "../../catalog/base/digest.ts";
import { entryName } from "../../catalog/cache/entries.ts";
import type { Output } from "../../catalog/publish/output.ts";
import { NOT_FOUND } from "../paths.ts";
import type { Site } from "../site.ts";
import { renderTemplate } from "./astro.ts";
import type { Page } from "./page.ts";
import { localsOf } from "./pages.ts";

/** Renders a page, unless the output already has what that would give. */
export async function writePage(site: Site, page: Page, output: Output): Promise<void> {
  const path = page.path === NOT_FOUND ? page.path : `${page.path}index.html`;
  site.memo.startItem(page.path);
  const locals = await localsOf(site, page);
  async function write(): Promise<string> {
    const bytes = await renderTemplate(locals);
    output.write(path, bytes);
    return digestOf(bytes);
  }
  if (!page.isSelfContained) return void (await write());
  const parts = Object.entries(locals.view as object).map(([name, part]) => [name, keyOf(part)]);
  await site.memo.get([page, locals.root, keyOf(locals.frame), parts], write, (digest) => output.keep(path, digest));
}

const keys = new WeakMap<object, string>();

/** A skill is in the view of each of its files, and is hashed once. */
function keyOf(part: unknown): unknown {
  if (typeof part !== "object" || part === null) return part;
  const key = keys.get(part) ?? entryName(part);
  keys.set(part, key);
  return key;
}
