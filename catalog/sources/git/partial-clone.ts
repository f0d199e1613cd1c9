// Which files a partial clone gets: all that the catalog in one folder is read from, and no more of the repository.

import { USAGE_FILE } from "../../../schema/usage-counts.ts";
import { ancestorsOf, cleanPath, isWithin, parentOf, pathBelow } from "../../base/paths.ts";
import { type GitLocation, sizesOfObjects } from "../../git/index.ts";
import { readLog } from "../../history/log.ts";
import { historiesIn } from "../../history/skill-history.ts";
import { Timeline } from "../../history/timeline.ts";
import { isMarkerPath } from "../../model/markers.ts";
import { PLUGIN_ROOT_VARIABLE, pluginFormatOf } from "../../model/plugins/file-names.ts";
import { discover, ownersOf } from "../../read/discover/in-folders.ts";
import { type LoadedTree, loadTree, searchPathsOf } from "../../read/load-tree.ts";
import { OpenFile } from "../../read/open-file.ts";
import { jsonPartsOf } from "../../read/plugins/parts.ts";
import { Plugins } from "../../read/plugins/plugins.ts";
import { PublishedTree } from "../../read/publishing/published-tree.ts";
import { destinationOf, mayShare, type PlaceInTree } from "../../read/shared/destinations.ts";
import { referencesIn } from "../../read/shared/references.ts";
import { GIT_MODE, type GitEntry, isRuleFile, listCommit, listEntries, readEach } from "../../tree/index.ts";
import { rootInCommit, skillFolderAround } from "../tree/find-root.ts";

type Blob = Omit<GitEntry, "size">;

/**
 * Gives a clone that has only trees the files of its catalog, in four fetches at most. A file that is not foreseen here
 * makes the read fail, and the source is then cloned whole.
 */
export async function fetchCatalog(git: GitLocation, withPast: boolean, fetch: (oids: string[]) => Promise<void>) {
  const { repository, commit } = git;
  async function fetchMissing(blobs: Blob[]): Promise<void> {
    const oids = [...new Set(blobs.map(({ oid }) => oid))];
    const sizes = await sizesOfObjects(repository, oids);
    await fetch(oids.filter((_, at) => Number.isNaN(sizes[at])));
  }
  const present = (await listEntries(repository, commit, ["-r"])).filter(isBlob);
  const hasSkills = present.some(({ path }) => isWithin(path, git.folder) && isMarkerPath(path));
  const folder = (hasSkills ? undefined : await skillFolderAround(git)) ?? git.folder;
  const root = await rootInCommit({ ...git, folder });
  const log = withPast ? await readLog({ ...git, folder: root }) : [];
  const past = log.flatMap(({ changes }) => changes.filter(isBlob));
  await fetchMissing(
    [...present, ...past].filter(({ mode, path }) => mode === GIT_MODE.link || describesCatalog(path)),
  );

  const inRoot = present.filter(({ path }) => isWithin(path, root));
  const blobs = [...inRoot.map((blob) => ({ ...blob, path: pathBelow(blob.path, root) })), ...past];
  const tree = await listCommit(repository, commit, root);
  const everything = new PublishedTree(tree);
  const targets = new Set(tree.links.flatMap(({ path }) => (describesCatalog(path) && everything.resolve(path)) || []));
  await fetchMissing(blobs.filter(({ path }) => targets.has(path)));

  // What is wrong with a config is for the read to report.
  const loaded = await loadTree(tree).catch(() => undefined);
  // Such a config is all that is read here, before the history is cloned.
  if (!loaded || (loaded.config.history !== undefined && !withPast)) return;
  const { paths, rootPlugin } = await whatIsRead(loaded, pathBelow(folder, root));
  if (withPast) {
    const histories = historiesIn(await Timeline.read({ ...git, folder: root }));
    for (const path of histories.flatMap(({ related }) => related)) paths.add(path);
  }
  const isRead = ({ path }: Blob) =>
    [path, ...ancestorsOf(path)].some((above) => paths.has(above)) || (rootPlugin && mayShare(path, rootPlugin));
  const wanted = blobs.filter(isRead);
  await fetchMissing(wanted);
  if (!rootPlugin) return;

  const named = await namedAfterPluginRoot(repository, wanted, rootPlugin);
  await fetchMissing(blobs.filter(({ path }) => named.has(path)));
}

function describesCatalog(path: string): boolean {
  return isRuleFile(path) || isMarkerPath(path) || pluginFormatOf(path) !== undefined;
}

/** The files and folders that hold today's skills, or that those may share. */
async function whatIsRead(loaded: LoadedTree, subfolder: string) {
  const { config, published } = loaded;
  const plugins = await Plugins.read(published);
  const { candidates, archives } = discover(published, searchPathsOf(loaded, subfolder));
  const skills = [...candidates, ...ownersOf(published, candidates)];
  const pluginRoots = skills.flatMap(({ path }) => plugins.containing(path)[0]?.path ?? []);
  const named = [...config.shared, ...(config.logo ? [config.logo] : []), USAGE_FILE, ...jsonPartsOf(plugins.all)];
  // A plugin at the top of the repository may be a whole application, and shares only some of its files.
  const pluginRoot = pluginRoots.find((path) => published.repositoryRoots.includes(path));
  const paths = new Set([
    ...skills.flatMap(({ files }) => files.map(({ sourcePath }) => sourcePath)),
    ...archives.map(({ path }) => path),
    ...pluginRoots.filter((path) => path !== pluginRoot),
    ...named.flatMap((path) => published.resolve(cleanPath(path)) ?? []),
  ]);
  return { paths, rootPlugin: pluginRoot === undefined ? undefined : { published, pluginRoot } };
}

async function namedAfterPluginRoot(repository: string, blobs: Blob[], plugin: Omit<PlaceInTree, "file">) {
  const oids = blobs.map(({ oid }) => oid);
  const sizes = await sizesOfObjects(repository, oids);
  const files = blobs.map(({ path, oid }, at) => ({ path, size: sizes[at] ?? 0, locator: { repository, oid } }));
  const named = new Set<string | undefined>();
  for await (const [{ path }, bytes] of readEach(files)) {
    const file = new OpenFile({ path }, bytes as Uint8Array);
    if (!PLUGIN_ROOT_VARIABLE.test(file.text)) continue;
    const place = { ...plugin, file: path, skillFolder: parentOf(path) };
    for (const reference of referencesIn(file))
      if (reference.variable === "plugin") named.add(destinationOf(reference, place).path);
  }
  return named;
}

function isBlob(entry: Omit<Blob, "oid"> & { oid: string | undefined }): entry is Blob {
  return entry.oid !== undefined && entry.mode !== GIT_MODE.submodule;
}
