import { estimateTokens } from "../../catalog/base/estimate-tokens.ts";
import { excerpt, unixTextOf } from "../../catalog/base/text.ts";
import { type Unkeyed, unkeyed } from "../../catalog/cache/cached.ts";
import { capabilitiesOf } from "../../catalog/lint/capabilities/index.ts";
import type { Capabilities } from "../../catalog/lint/capabilities/kinds.ts";
import { installerTakes } from "../../catalog/lint/compatibility/skills-installer.ts";
import { type Catalog, entryOf } from "../../catalog/model/catalog.ts";
import { examplesFileOf } from "../../catalog/model/evals-file.ts";
import { releasesOf } from "../../catalog/model/resolve.ts";
import { reachableFilesOf } from "../../catalog/model/shared-files.ts";
import { examplesIn } from "../../catalog/read/evals.ts";
import { splitDocument } from "../../catalog/read/frontmatter/delimiters.ts";
import { relatedSkills } from "../../catalog/search/related.ts";
import type { Skill } from "../../schema/manifest.ts";
import { isPast, lastingCopyOf } from "../content/releases.ts";
import { cachedMarkdown } from "../markdown/cached.ts";
import type { Rendered } from "../markdown/render.ts";
import { targetsOf } from "../markdown/targets.ts";
import { releasePath } from "../paths.ts";
import type { Page } from "../render/page.ts";
import type { Site } from "../site.ts";
import type { InstallMethod } from "../snippets/commands.ts";
import { type Relations, relationsOf } from "./skill-relations.ts";

export interface SkillView {
  present: Skill;
  /** The one that is shown. On the page of a version it is never `present` itself, though it may be a copy of it. */
  release: Skill;
  isPast: boolean;
  /** With its version, on the page of a version. */
  reference: string;
  installMethods: InstallMethod[];
  frontmatter: string | undefined;
  instructions: Rendered;
  capabilities: Capabilities;
  tokens: number;
  /** A few requests that the skill is for. */
  examples: string[];
  related: Skill[];
  relations: Relations;
}

const MAX_RELATED = 4;
const MAX_EXAMPLES = 3;
const MAX_EXAMPLE_LENGTH = 160;

export function* skillRoute(site: Site): Iterable<Page<SkillView>> {
  for (const present of site.catalog.skills) {
    for (const release of [...releasesOf(present), ...lastingCopyOf(present)]) {
      const view = (root: string) => skillView(site, root, present, release);
      yield {
        path: releasePath(present, release),
        template: "skill",
        isSelfContained: true,
        isListed: release === present,
        view,
      };
    }
  }
}

async function skillView(site: Site, root: string, present: Skill, release: Skill): Promise<SkillView> {
  const { entry } = release;
  const text = unixTextOf(await site.catalog.readFile(entryOf(release)));
  const targets = await targetsOf(site, root, { present, release, path: entry, text });
  const analysis = await analysisOf(site, release);
  const isPresent = release === present;
  const reference = isPresent ? present.id : `${present.id}@${release.version}`;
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

export type Analysis = Awaited<ReturnType<typeof analyze>>;

export async function analysisOf({ analyses, cache, catalog }: Site, release: Skill): Promise<Analysis> {
  const key = `${release.id}@${release.version}`;
  const analysis = analyses.get(key) ?? (await cache.get(analyze, { release, catalog: unkeyed(catalog) }));
  if (release.releases) analyses.set(key, analysis);
  return analysis;
}

async function analyze({ release, catalog }: { release: Skill; catalog: Unkeyed<Catalog> }) {
  const { entry } = release;
  const files = await catalog.value.readFiles(reachableFilesOf(release));
  const instructions = entryOf({ entry, files });
  const text = unixTextOf(instructions.bytes);
  const capabilities = capabilitiesOf({ entry, files });
  return {
    capabilities,
    hasScripts: capabilities.scripts.length > 0,
    suitsInstaller: installerTakes({ skill: release, entry: instructions }),
    frontmatter: splitDocument(text).block?.text,
    tokens: estimateTokens(text),
    examples: examplesToShow(examplesIn(examplesFileOf({ files }))),
  };
}

/** Those that need no cut come first. */
function examplesToShow(examples: string[]): string[] {
  const isLong = (text: string) => Number(text.length > MAX_EXAMPLE_LENGTH);
  const shown = examples.sort((a, b) => isLong(a) - isLong(b)).map((text) => excerpt(text, MAX_EXAMPLE_LENGTH));
  return [...new Set(shown)].slice(0, MAX_EXAMPLES);
}

function markdownOf(text: string): string {
  const { body, block } = splitDocument(text);
  // Frontmatter that starts late has text before it, which agents read too.
  return (block ? text.slice(0, block.offset).replace(/---.*\n$/, "") : "") + body;
}
