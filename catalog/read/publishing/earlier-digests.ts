// Excluding a file gives its skill another digest. That must not bring back a release that was withdrawn by digest.
import type { Skill } from "../../../schema/manifest.ts";
import { groupBy } from "../../base/collections.ts";
import { digestOfFiles } from "../../base/digest.ts";
import { PatternList } from "../../base/ignore-patterns.ts";
import { joinPath } from "../../base/paths.ts";
import type { Pinnable } from "../../model/pins.ts";
import { PublishRules } from "../../model/publishing/published.ts";
import { refersTo, skillRefOf, type Withdrawal } from "../../model/publishing/withdrawals.ts";
import { withoutSharedFiles } from "../../model/shared-files.ts";
import { selects } from "../../model/versions.ts";
import type { LoadedTree } from "../load-tree.ts";
import { type ReadResult, readTree } from "../read-tree.ts";
import { PublishedTree } from "./published-tree.ts";

/** Each one doubles the states to try. */
const MAX_PATTERNS = 10;

/** The tree's rules, in which each withdrawal also has the digests that its releases have under today's excludes. */
export async function followExcludes(loaded: LoadedTree, reading: ReadResult): Promise<PublishRules> {
  const { settings } = loaded.rules;
  const withdrawals: Withdrawal[] = [];
  for (const withdrawal of settings.withdrawals) {
    const { selector = "" } = withdrawal;
    const mayHaveChanged = settings.excludes.length > 0 && /^sha256:/i.test(selector);
    const presentDigests: string[] = [];
    for (const skill of mayHaveChanged ? [...reading.skills, ...reading.withheld] : []) {
      if (!refersTo(withdrawal, skillRefOf(skill)) || selects(selector, skill)) continue;
      const states = await statesOf(skill, loaded);
      if (states.some((state) => selects(selector, state))) presentDigests.push(skill.digest);
    }
    withdrawals.push(presentDigests.length > 0 ? { ...withdrawal, presentDigests } : withdrawal);
  }
  return new PublishRules({ ...settings, withdrawals });
}

/** What the skill would be with any of the patterns that now take files from it. */
async function statesOf({ path }: Skill, loaded: LoadedTree): Promise<Pinnable[]> {
  const { settings } = loaded.rules;
  const rules = new PublishRules({ ...settings, excludes: [] });
  const published = new PublishedTree(loaded.tree, rules.whyPathIsHidden);
  const { skills } = await readTree({ ...loaded, rules, published }, { rules: [], subfolder: path });
  const { files = [], shared = [] } = skills.find((skill) => skill.path === path) ?? {};

  const inSource = (file: { path: string }) => joinPath(path, file.path);
  const patterns = settings.excludes.flatMap((list) => list.patterns.map((one) => new PatternList(list.folder, [one])));
  const excluded = [...files.map(inSource), ...shared.map((file) => file.path)].filter((file) =>
    loaded.rules.whyPathIsHidden(file),
  );
  const byPattern = groupBy(excluded, (file) => patterns.findIndex((one) => one.test(joinPath(settings.folder, file))));
  const choices = [...byPattern.values()]
    .slice(0, MAX_PATTERNS)
    .reduce<string[][]>((all, group) => all.flatMap((gone) => [gone, [...gone, ...group]]), [[]]);
  return choices.map((gone) => ({
    path,
    digest: digestOfFiles(files.filter((file) => !gone.includes(inSource(file)))),
    shared: withoutSharedFiles(shared, new Set(gone)),
  }));
}
