// A remote config may not have us fetch anything, but what it restricts must still stay out.
import { isAbsolute } from "node:path";
import { isUrl } from "../../base/repository-url.ts";
import { defaultScope } from "../../model/scope.ts";
import { restrictedFoldersOf } from "../../read/publishing/restricted-folders.ts";
import { listCommit } from "../../tree/index.ts";
import { locationOf } from "../additional.ts";
import { withHome } from "../parse-spec.ts";
import type { OpenOptions, OpenSource, SourceSpec } from "../source.ts";
import { openTree } from "../tree/open-tree.ts";
import type { RestrictedSource } from "./overlap.ts";

/** Those in a config whose sources are ignored. One in the same commit is known by its content, and others by address. */
export async function unopenedRestrictedSources(
  { restricted = [], git, folder: onDisk }: OpenSource,
  { location }: SourceSpec,
  options: OpenOptions,
): Promise<RestrictedSource[]> {
  const found: RestrictedSource[] = [];
  for (const entry of restricted) {
    if (isUrl(entry.source) || isAbsolute(withHome(entry.source))) found.push({ spec: locationOf(entry, "") });
    // A partial clone lacks those files, and serves only someone who could clone them all.
    if (!git || options.partial || entry.ref !== undefined) continue;
    for (const { folder } of restrictedFoldersOf({ sources: [entry] }, git.folder)) {
      const scope = entry.scope ?? defaultScope(entry.source);
      const spec = { location: onDisk ? git.repository : location, path: folder, scope };
      const tree = await listCommit(git.repository, git.commit, folder);
      // If it cannot be read, the reader has still hidden the folder itself.
      const source = await openTree(tree, { isPreview: true }, spec, {}).catch(() => undefined);
      if (source) found.push({ spec, source });
    }
  }
  return found;
}
