import { TARBALL_FILE } from "../../catalog/base/version.ts";
import { identityOf } from "../content/identity.ts";
import { DIRECTORY_FILE, IDENTITIES_FILE } from "../search/files.ts";
import type { Site } from "../site.ts";
import { BUNDLE_FILE, bundleFor, tarball } from "../tool.ts";

/** How to make each of the site's files that is no page, no asset and no part of the search index. */
export const dataFiles = new Map<string, (site: Site) => string | Promise<Uint8Array>>([
  [DIRECTORY_FILE, ({ directory }) => JSON.stringify(directory)],
  [IDENTITIES_FILE, ({ catalog }) => JSON.stringify(catalog.skills.map(identityOf))],
  [TARBALL_FILE, tarball],
  [BUNDLE_FILE, bundleFor],
]);
