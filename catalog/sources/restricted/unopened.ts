// A config whose sources are ignored may not have us fetch anything, but what it restricts must still stay out.
import { join } from "node:path";
import { isWithin } from "../../base/paths.ts";
import { withoutCredentials } from "../../base/repository-url.ts";
import { listCommit, upwardsInCheckout } from "../../tree/index.ts";
import { locationOf } from "../additional.ts";
import { formatSpec } from "../parse-spec.ts";
import type { OpenOptions, OpenSource, SourceSpec } from "../source.ts";
import { openTree } from "../tree/open-tree.ts";
import type { RestrictedSource } from "./overlap.ts";

const keyOf = ({ location, ref, path }: SourceSpec) =>
  formatSpec({ location: withoutCredentials(location), ref, path });

/** Those that its configs list, less the `opened` ones. One in the same commit is read, and others are only named. */
export async function unopenedRestrictedSources(
  { restrictedEntries = [], git, tree, folder: onDisk }: OpenSource,
  own: SourceSpec,
  opened: readonly RestrictedSource[],
  options: OpenOptions,
): Promise<RestrictedSource[]> {
  const top = onDisk && upwardsInCheckout(onDisk).at(-1);
  const isNamedFolder = onDisk && own.scope === undefined && own.ref === undefined;
  const seen = new Set(opened.map(({ spec }) => keyOf(spec)));
  const found: RestrictedSource[] = [];
  for (const entry of restrictedEntries) {
    const { scope, ref, folder, configFolder } = entry;
    const listed = locationOf(entry, join(top ?? "/", configFolder));
    if (!tree || seen.has(keyOf(listed))) continue;
    seen.add(keyOf(listed));
    const spec = { ...(top || folder === undefined ? listed : { location: own.location, ref, path: folder }), scope };
    if (folder === undefined || isWithin(tree.folder, folder)) {
      // The restricted skills' own authors may preview their folder.
      const isPreview = isNamedFolder && folder !== undefined && folder !== configFolder;
      if (!isPreview) found.push({ spec, isUnread: true });
    } else if (git && !options.partial && ref === undefined) {
      // A partial clone lacks these files, and serves only someone who could clone them all.
      const files = await listCommit(git.repository, git.commit, folder);
      // If it cannot be read, the reader has still hidden the folder itself.
      const source = await openTree(files, { isPreview: true }, spec, {}).catch(() => undefined);
      if (source) found.push({ spec, source });
    } else if (!isWithin(folder, tree.folder)) found.push({ spec, isUnread: true });
  }
  return found;
}
