import { joinPath } from "../../catalog/base/paths.ts";
import { unixTextOf } from "../../catalog/base/text.ts";
import { unkeyed } from "../../catalog/cache/cached.ts";
import { entryOf } from "../../catalog/model/catalog.ts";
import { releasesOf } from "../../catalog/model/resolve.ts";
import { splitDocument } from "../../catalog/read/frontmatter/delimiters.ts";
import { relatedSkills } from "../../catalog/search/related.ts";
import type { Skill } from "../../schema/manifest.ts";
import { type Analysis, analyze } from "../content/analysis.ts";
import { isPast, lastingCopyOf, referenceOf } from "../content/releases.ts";
import { cachedMarkdown } from "../markdown/cached.ts";
import type { Rendered } from "../markdown/render.ts";
import { targetsOf } from "../markdown/targets.ts";
import { releasePath } from "../paths.ts";
import type { Page } from "../render/page.ts";
import type { Site } from "../site.ts";
import type { InstallMethod } from "../snippets/commands.ts";
import { type Relations, relationsOf } from "./skill-relations.ts";

export interface SkillView extends Analysis {
  present: Skill;
  /** The one that is shown. On the page of a version it is never `present` itself, though it may be a copy of it. */
  release: Skill;
  isPast: boolean;
  /** With its version, on the page of a version. */
  reference: string;
  installMethods: InstallMethod[];
  instructions: Rendered;
  related: Skill[];
  relations: Relations;
}

const MAX_RELATED = 4;

export function* skillRoute(site: Site): Iterable<Page<SkillView>> {
  for (const present of site.catalog.skills) {
    for (const release of [...releasesOf(present), ...lastingCopyOf(present)]) {
      const view = (root: string) => skillView(site, root, present, release);
      const path = releasePath(present, release);
      yield { path, template: "skill", isSelfContained: true, isListed: release === present, view };
    }
  }
}

async function skillView(site: Site, root: string, present: Skill, release: Skill): Promise<SkillView> {
  const text = unixTextOf(await site.catalog.readFile(entryOf(release)));
  const targets = await targetsOf(site, root, { present, release, path: joinPath(release.path, release.entry), text });
  const analysis = await analysisOf(site, release);
  const isPresent = release === present;
  const reference = referenceOf(present, release);
  return {
    ...analysis,
    present,
    release,
    isPast: isPast(present, release),
    reference,
    installMethods: isPresent ? site.snippets.installMethods(present, analysis) : [site.snippets.install(reference)],
    instructions: await cachedMarkdown(site.cache, markdownOf(text), targets),
    related: isPresent ? await relatedSkills(site.catalog, present, MAX_RELATED) : [],
    relations: relationsOf(site, present, release),
  };
}

export async function analysisOf({ analyses, cache, catalog, readShared }: Site, release: Skill): Promise<Analysis> {
  const key = `${release.id}@${release.version}`;
  const analysis = analyses.get(key) ?? (await cache.get(analyze, { release, from: unkeyed({ catalog, readShared }) }));
  if (release.releases) analyses.set(key, analysis);
  return analysis;
}

function markdownOf(text: string): string {
  const { body, block } = splitDocument(text);
  // Frontmatter that starts late has text before it, which agents read too.
  return (block ? text.slice(0, block.offset).replace(/---.*\n$/, "") : "") + body;
}
