import { byReason } from "../content/unavailable.ts";
import type { Site } from "../site.ts";

/** What the head, masthead and footer of every page show. Plain data, so that two builds can be compared. */
export type Frame = ReturnType<typeof frameOf>;

export function frameOf({ title, url, catalog, assets, repository, snippets, isLive }: Site) {
  return {
    title,
    description: catalog.manifest.description,
    url,
    /** Under `dev`, so that a page can tell when it is out of date. */
    revision: isLive ? catalog.revision : undefined,
    assets: assets.paths,
    hasLogo: assets.hasLogo,
    hasPackageUrl: Boolean(snippets.packageUrl),
    skillCount: catalog.skills.length,
    unavailableCount: byReason(catalog.manifest.unavailable).length,
    repositoryUrl: repository?.url,
    requestUrl: repository?.newIssue("Skill request: "),
  };
}
