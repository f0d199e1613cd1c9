// The plugin and the shared files of a past release, as they were then, less all that is not published today.
import type { Config } from "../../schema/config.ts";
import type { Skill } from "../../schema/manifest.ts";
import { groupBy } from "../base/collections.ts";
import { isWithin, joinPath, pathBelow } from "../base/paths.ts";
import { isMarker } from "../model/markers.ts";
import { pluginFormatOf } from "../model/plugins/file-names.ts";
import type { PublishRules } from "../model/publishing/published.ts";
import { inPlugin, Plugins } from "../read/plugins/plugins.ts";
import type { PublishedTree } from "../read/publishing/published-tree.ts";
import { isNamedByVariable, mayShare } from "../read/shared/destinations.ts";
import { isSearched, sharedFoldersOf, shareFiles, withShare } from "../read/shared/share.ts";
import type { SkillRecord } from "../read/skill-record.ts";
import type { PastRules } from "./past-rules.ts";
import type { Checks, PastRelease } from "./read-releases.ts";
import type { Timeline } from "./timeline.ts";

interface Present {
  config: Config;
  rules: PublishRules;
  published: PublishedTree;
}

/** Whether any past release could have a plugin or a shared file. */
export function couldShare(config: Config, timeline: Timeline): boolean {
  return config.shared.length > 0 || timeline.paths().some(pluginFormatOf);
}

/** Completes each release. `releases` gives the skill that each one is a release of. */
export async function addPastSharedFiles(
  releases: Map<PastRelease, Skill>,
  { timeline, pastRules, checks, ...present }: Present & { timeline: Timeline; pastRules: PastRules; checks: Checks },
): Promise<void> {
  // Where nothing has ever been shared, only dead links are looked for, and that needs no tree.
  const hasShared = couldShare(present.config, timeline);
  const paths = hasShared ? timeline.paths() : [];
  const incomplete = [...releases.keys()].filter(({ record }) => hasShared || record.references?.length);
  for (const [time, group] of groupBy(incomplete, (past) => past.time)) {
    const [published] = (await pastRules.treesAt([{ time, paths }])) as [PublishedTree];
    published.repositoryRoots = present.published.repositoryRoots;
    const plugins = await Plugins.read(published);
    const config = pastRules.configAt(time) ?? present.config;
    const today = new Map(group.map((past) => [past.record, releases.get(past) as Skill]));
    const records = [...today.keys()];
    const shares = await shareFiles(records, {
      ...checks,
      published,
      plugins,
      sharedFolders: sharedFoldersOf(config),
      allows(record, { path, real, owner }) {
        const pluginRoot = plugins.containing(record.release.path)[0]?.path;
        const isStillShared = (at: string) => isSharedToday(at, record, pluginRoot, today.get(record), present);
        const isOwnerServed =
          owner === undefined || (isSearched(owner, config, published) && isSkillToday(owner, present));
        return isOwnerServed && isStillShared(path) && isStillShared(real);
      },
    });
    for (const past of group) {
      const share = shares.get(past.record);
      past.release = withShare(inPlugin(past.release, plugins.containing(past.release.path)[0]), share);
      past.locators = [...past.locators, ...(share?.locators ?? [])];
    }
  }
}

/** Whether the skill could carry a file at this path today. The path follows a plugin that has moved. */
function isSharedToday(
  path: string,
  past: SkillRecord,
  pluginRoot: string | undefined,
  skill: Skill | undefined,
  present: Present,
) {
  const { config, rules, published } = present;
  const isPublishable = (at: string) => published.fileAt(at) || !(rules.whyPathIsHidden(at) ?? rules.isIgnored(at, ""));
  if (!isPublishable(path)) return false;
  if (sharedFoldersOf(config).some((folder) => isWithin(path, folder))) return true;
  const rootToday = skill?.plugin?.path;
  if (pluginRoot === undefined || rootToday === undefined || !isWithin(path, pluginRoot)) return false;
  const moved = joinPath(rootToday, pathBelow(path, pluginRoot));
  if (!mayShare(moved, { published, pluginRoot: rootToday }) && !isNamedByVariable(path, past, pluginRoot))
    return false;
  if (isWithin(path, rootToday)) return Boolean(isPublishable(moved));
  // A plugin that was the whole repository has either moved or shrunk. Only a file that went with it shows which.
  return published.namesIn(pluginRoot) ? Boolean(published.fileAt(moved)) : Boolean(isPublishable(moved));
}

/** Of a skill that has left its folder, nobody can tell from here whether it is hidden now. */
function isSkillToday(folder: string, { config, published }: Present): boolean {
  return isSearched(folder, config, published) && (published.namesIn(folder)?.some(isMarker) ?? false);
}
