import { estimateTokens } from "../../catalog/base/estimate-tokens.ts";
import { unixTextOf } from "../../catalog/base/text.ts";
import { type Capabilities, capabilitiesOf } from "../../catalog/lint/capabilities.ts";
import { entryOf } from "../../catalog/model/catalog.ts";
import { splitDocument } from "../../catalog/read/frontmatter.ts";
import { relatedSkills } from "../../catalog/search/related.ts";
import type { Skill } from "../../schema/manifest.ts";
import { releasesOf } from "../content/releases.ts";
import { type Rendered, renderMarkdown } from "../markdown/render.ts";
import { targetsOf } from "../markdown/targets.ts";
import { releasePath } from "../paths.ts";
import type { Page } from "../render/page.ts";
import type { Site } from "../site.ts";
import type { InstallMethod } from "../snippets/commands.ts";

export interface SkillView {
  present: Skill;
  /** The one that is shown: `present` itself, or a past release. */
  release: Skill;
  /** With its version, for a past release. */
  reference: string;
  installMethods: InstallMethod[];
  instructions: Rendered;
  capabilities: Capabilities;
  tokens: number;
  related: Skill[];
}

const MAX_RELATED = 4;

export function* skillRoute(site: Site): Iterable<Page<SkillView>> {
  for (const present of site.catalog.skills) {
    for (const release of releasesOf(present)) {
      const view = (root: string) => skillView(site, root, present, release);
      yield { path: releasePath(present, release), template: "skill", isListed: release === present, view };
    }
  }
}

async function skillView(site: Site, root: string, present: Skill, release: Skill): Promise<SkillView> {
  const { entry } = release;
  const files = await site.catalog.readFiles(release.files);
  const { bytes } = entryOf({ entry, files });
  const text = unixTextOf(bytes);
  const { body, block } = splitDocument(text);
  // Frontmatter that starts late has text before it, which agents read too.
  const preamble = block ? text.slice(0, block.offset).replace(/---.*\n$/, "") : "";
  const targets = await targetsOf(site, root, { present, release, path: entry, text });
  const isPresent = release === present;
  const reference = isPresent ? present.id : `${present.id}@${release.version}`;
  return {
    present,
    release,
    reference,
    installMethods: isPresent ? site.snippets.installMethods(present, bytes) : [site.snippets.install(reference)],
    instructions: renderMarkdown(preamble + body, targets),
    capabilities: capabilitiesOf({ entry, files }),
    tokens: estimateTokens(text),
    related: isPresent ? await relatedSkills(site.catalog, present, MAX_RELATED) : [],
  };
}
