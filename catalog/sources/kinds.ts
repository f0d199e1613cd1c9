import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { keepFromChildren } from "../base/child-environment.ts";
import { UserError } from "../base/errors.ts";
import { isUrl, withoutCredentials } from "../base/repository-url.ts";
import { omissionsOfSources } from "../model/omissions.ts";
import type { OpenKind, OpenOptions, OpenSource, SourceSpec } from "./source.ts";

/** Each kind is loaded only when it is used. */
function kindOf(location: string): Promise<{ open: OpenKind }> {
  if (/^https?:\/\/[^?]*\.json([?#]|$)/i.test(location)) return import("./manifest/hosted.ts");
  if (isBuiltCatalog(location)) return import("./manifest/on-disk.ts");
  return isAddress(location) ? import("./git/index.ts") : import("./folder.ts");
}

export async function openSource(spec: SourceSpec, options: OpenOptions): Promise<OpenSource> {
  if (spec.token) keepFromChildren(spec.token);
  if (spec.path?.split(/[/\\]/).includes("..")) {
    throw new UserError(`The sub-folder ${spec.path} leaves ${withoutCredentials(spec.location)}.`);
  }
  const source = await (await kindOf(spec.location)).open(spec, options);
  for (const omission of omissionsOfSources(source.manifest)) options.onWarning?.(omission);
  return source;
}

function isAddress(location: string): boolean {
  return isUrl(location) && !existsSync(location);
}

/** A manifest on this machine, or a folder that holds a build. */
function isBuiltCatalog(location: string): boolean {
  if (isAddress(location)) return /^file:.*\.json$/i.test(location);
  if (!existsSync(location) || !statSync(location).isDirectory()) return /\.json$/i.test(location);
  const has = (path: string) => existsSync(join(location, path));
  return has("manifest.json") && has("files") && has("schema/manifest.schema.json");
}
