import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { keepFromChildren } from "../base/child-environment.ts";
import { UserError } from "../base/errors.ts";
import { cleanPath } from "../base/paths.ts";
import { isUrl, withoutCredentials } from "../base/repository-url.ts";
import { omissionsOfSources } from "../model/omissions.ts";
import type { OpenKind, OpenOptions, OpenSource, SourceSpec } from "./source.ts";

interface Kind {
  matches(location: string): boolean;
  load(): Promise<{ open: OpenKind }>;
}

/** The first that matches wins. Each is loaded only when used. */
const kinds: Kind[] = [
  {
    matches: (location) => /^https?:\/\/[^?]*\.json([?#]|$)/i.test(location),
    load: () => import("./manifest/hosted.ts"),
  },
  { matches: isBuiltCatalog, load: () => import("./manifest/on-disk.ts") },
  { matches: isAddress, load: () => import("./git/index.ts") },
  { matches: () => true, load: () => import("./folder.ts") },
];

export async function openSource(spec: SourceSpec, options: OpenOptions): Promise<OpenSource> {
  if (spec.token) keepFromChildren(spec.token);
  if (
    cleanPath(spec.path ?? "")
      .split("/")
      .includes("..")
  ) {
    throw new UserError(`The sub-folder ${spec.path} leaves ${withoutCredentials(spec.location)}.`);
  }
  const kind = kinds.find(({ matches }) => matches(spec.location)) as Kind;
  const source = await (await kind.load()).open(spec, options);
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
