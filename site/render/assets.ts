import { readdirSync, readFileSync } from "node:fs";
import { digestOf, hexOf } from "../../catalog/base/digest.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { brandStyles } from "./brand.ts";

/** Beside the bundle, where scripts/package/site.ts puts them. */
const FOLDER = new URL("./assets/", import.meta.url);

/** Scripts, style sheets and fonts. Each name holds a hash of its content, so a host may cache it for good. */
export interface Assets {
  files: Map<string, Uint8Array | string>;
  hasLogo: boolean;
  /** By the name that each was built from, such as `site.css`. */
  paths: Record<string, string>;
}

export async function assetsFor(catalog: Catalog): Promise<Assets> {
  const files: Assets["files"] = new Map();
  for (const name of readdirSync(FOLDER)) files.set(`assets/${name}`, readFileSync(new URL(name, FOLDER)));
  const { css, hasLogo } = await brandStyles(catalog);
  if (css) files.set(`assets/brand-${hexOf(digestOf(css)).slice(0, 8)}.css`, css);
  const paths = Object.fromEntries(
    [...files.keys()].map((path) => [path.replace(/^assets\/|-\w{8}(?=\.\w+$)/g, ""), path]),
  );
  return { files, hasLogo, paths };
}
