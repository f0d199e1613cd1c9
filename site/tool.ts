// The copy of Skillquay that built a site, for its visitors to download.
import { fileURLToPath } from "node:url";
import { contentOf } from "../catalog/base/digest.ts";
import { VERSION } from "../catalog/base/version.ts";
import { ENTRY_POINT, packCopy } from "../catalog/publish/pack-copy.ts";
import { addToZip } from "../catalog/publish/zip.ts";
import type { Site } from "./site.ts";

export const BUNDLE_FILE = "skillquay.mcpb";

/** This code runs from dist/. */
const RUNNING_COPY = fileURLToPath(new URL("..", import.meta.url));

let packed: Promise<Uint8Array> | undefined;

/** The Connect page asks for it too, to show its digest. */
export const tarball = () => (packed ??= packCopy(RUNNING_COPY, "tgz"));

/** An MCP bundle, which a desktop agent unpacks and runs on a Node of its own. */
export async function bundleFor(site: Site): Promise<Uint8Array> {
  const bytes = Buffer.from(JSON.stringify(bundleManifestOf(site), null, 2));
  const manifest = { ...contentOf(bytes), path: "manifest.json", executable: false, bytes };
  return addToZip(await packCopy(RUNNING_COPY, "zip"), manifest);
}

function bundleManifestOf({ title, url, manifest, snippets }: Site) {
  return {
    manifest_version: "0.3",
    name: snippets.serverName(),
    display_name: title,
    version: VERSION,
    description: manifest.description || `Finds and loads the skills of ${title}.`,
    author: { name: title },
    homepage: url,
    server: {
      type: "node",
      entry_point: ENTRY_POINT,
      mcp_config: {
        command: "node",
        args: [`\${__dirname}/${ENTRY_POINT}`, "serve"],
        env: { SKILLQUAY_SOURCE: `\${user_config.source}`, SKILLQUAY_SOURCE_TOKEN: `\${user_config.token}` },
      },
    },
    tools_generated: true,
    prompts_generated: true,
    compatibility: { runtimes: { node: ">=20.19.0" } },
    user_config: {
      source: {
        type: "string",
        title: "Catalog",
        description: "The address of the catalog's manifest.json, or its git URL.",
        ...(url ? { default: snippets.manifestUrl } : { required: true }),
      },
      token: {
        type: "string",
        title: "Token",
        description: "Only for a catalog behind a login.",
        sensitive: true,
        // With no default, a host would pass on the placeholder itself.
        default: "",
      },
    },
  };
}
