// What may be published of a past release: nothing that was hidden then, has been hidden since, or is hidden now.

import type { Config } from "../../schema/config.ts";
import { isConfigFile } from "../../schema/names.ts";
import { getOrAdd, groupBy } from "../base/collections.ts";
import { contentOf, digestOfFiles } from "../base/digest.ts";
import { UserError } from "../base/errors.ts";
import { ancestorsOf, baseName, isWithin, joinPath, parentOf, pathBelow } from "../base/paths.ts";
import { isMarkerPath } from "../model/markers.ts";
import { type Hidden, IGNORED, type PathCheck, PublishRules } from "../model/publishing/published.ts";
import { selects } from "../model/versions.ts";
import { listSkillFiles } from "../read/discover/skill-files.ts";
import { internalSkillsIn } from "../read/publishing/internal-skills.ts";
import { PublishedTree } from "../read/publishing/published-tree.ts";
import { rulesFrom } from "../read/publishing/read-rules.ts";
import { loadRuleFiles } from "../read/publishing/rule-files.ts";
import { IGNORE_FILE, isRuleFile, readLocations, type Tree } from "../tree/index.ts";
import { type Moves, movesIn } from "./moves.ts";
import type { CommitIndex, Timeline } from "./timeline.ts";

interface State {
  time: CommitIndex;
  rules: PublishRules;
  /** The one at the root, if there was one. */
  config: Config | undefined;
}

/** The skill that a past release belongs to. */
export interface Descendant {
  /** Every folder that it has had. */
  paths: readonly string[];
  /** The files that it publishes today. */
  files: ReadonlySet<string>;
}

interface TreeRequest {
  time: CommitIndex;
  paths: readonly string[];
  release?: { folder: string; descendant: Descendant };
}

export class PastRules {
  readonly #states: State[];
  readonly #timeline: Timeline;
  readonly #present: PublishRules;
  readonly #moves: Moves;
  readonly #markersByFolder: Map<string, string[]>;
  readonly #isInternal = new Map<string, boolean>();
  readonly #since = new Map<State | undefined, PublishRules>();

  static async read(timeline: Timeline, present: PublishRules): Promise<PastRules> {
    // A .gitignore never covered a file that git tracked, so only today's says anything about the past.
    const paths = [...timeline.paths(), ...timeline.outerPaths()].filter(
      (path) => isRuleFile(path) && baseName(path) !== IGNORE_FILE,
    );
    const times = timeline.timesOf(paths);
    const reached = paths.flatMap((path) => timeline.pathsReachedFrom(path));
    const trees = await timeline.treesAt(times.map((time) => ({ time, paths: reached })));
    const states: State[] = [];
    let latest: Config[] = [];
    for (const [at, files] of (await loadRuleFiles(trees)).entries()) {
      try {
        const tree = { ...(trees[at] as Tree), folder: present.settings.folder };
        const { rules, config, configs } = rulesFrom(files, tree);
        const hasConfig = files.some(({ path }) => isConfigFile(path));
        states.push({ time: times[at] as CommitIndex, rules, config: hasConfig ? config : undefined });
        latest = configs.map((found) => found.config);
      } catch (error) {
        // Nothing was built from a broken config. The ones before it and after it both hold.
        if (!(error instanceof UserError)) throw error;
      }
    }
    return new PastRules(states, present, timeline, movesIn(timeline, present, latest));
  }

  private constructor(states: State[], present: PublishRules, timeline: Timeline, moves: Moves) {
    this.#states = states;
    this.#present = present;
    this.#timeline = timeline;
    this.#moves = moves;
    this.#markersByFolder = groupBy(timeline.paths().filter(isMarkerPath), parentOf);
  }

  configAt(time: CommitIndex): Config | undefined {
    return this.#stateAt(time)?.config;
  }

  /** What may be published of some paths as they were at a time. With `release`, they are those of that release. */
  async treesAt(requests: readonly TreeRequest[]): Promise<PublishedTree[]> {
    const markersAbove = ({ time, paths }: TreeRequest) => {
      const folders = new Set(paths.flatMap((path) => [...ancestorsOf(path)]));
      const markers = [...folders].flatMap((folder) => this.#markersByFolder.get(folder) ?? []);
      return { time, paths: markers.flatMap((marker) => this.#timeline.pathsReachedFrom(marker)) };
    };
    const trees = await this.#timeline.treesAt(requests);
    const markers = (await this.#timeline.treesAt(requests.map(markersAbove))).map((tree) => new PublishedTree(tree));
    const internal = await internalSkillsIn(markers, this.#isInternal);
    const published: PublishedTree[] = [];
    for (const [at, request] of requests.entries()) {
      const tree = trees[at] as Tree;
      // A skill goes as a whole. Without its SKILL.md, its other files would pass for nobody's.
      const moved = [...(markers[at] as PublishedTree).files.keys()].flatMap((path) => {
        const folder = parentOf(path);
        // The release's own folder has stayed public, unless a renamed skill left it to a new one.
        const isOwn = isWithin(request.release?.folder ?? "", folder) && this.#moves.laterNamesOf(folder).length === 0;
        const hidden = isMarkerPath(path) && !isOwn && this.#moves.whyHidden(path, request.time);
        return hidden ? [[folder, hidden] as const] : [];
      });
      const present = this.#present.withHidden([...(internal[at] ?? []), ...moved]);
      const check = this.#checkFor(request, present);
      const withdrawn = await this.#withdrawnAsTheyWere(tree, request.time, check);
      published.push(
        new PublishedTree(tree, withdrawn.length > 0 ? this.#checkFor(request, present.withHidden(withdrawn)) : check),
      );
    }
    return published;
  }

  /** A release that has lost a file since has another digest. A withdrawal of the one that it had must still hide it. */
  async #withdrawnAsTheyWere(tree: Tree, time: CommitIndex, check: PathCheck): Promise<[string, Hidden][]> {
    const byDigest = this.#present.settings.withdrawals.filter(({ selector }) => /^sha256:/i.test(selector ?? ""));
    if (byDigest.length === 0) return [];
    const then = new PublishedTree(tree, this.#stateAt(time)?.rules.whyPathIsHidden);
    const withdrawn: [string, Hidden][] = [];
    for (const marker of [...then.files.keys()].filter((path) => isMarkerPath(path) && !check(path))) {
      const path = parentOf(marker);
      const { files, refusal } = listSkillFiles(then, path);
      if (refusal || !files.some(({ sourcePath }) => check(sourcePath))) continue;
      const contents = (await readLocations(files.map(({ locator }) => locator))) as Uint8Array[];
      const digest = digestOfFiles(files.map((file, at) => ({ ...file, ...contentOf(contents[at] as Uint8Array) })));
      const withdrawal = byDigest.find(({ selector }) => selects(selector, { digest }));
      if (withdrawal) withdrawn.push([path, { cause: "withdrawn", reason: withdrawal.reason }]);
    }
    return withdrawn;
  }

  #checkFor({ time, release }: TreeRequest, present: PublishRules): PathCheck {
    const then = this.#stateAt(time);
    const since = this.#rulesSince(then);
    const whyMoved = (path: string) => (isMarkerPath(path) ? undefined : this.#moves.whyHidden(path, time));
    const homes = [...new Set(release && [release.folder, ...release.descendant.paths])].map((home) => ({
      home,
      now: this.#present.withoutExcludesOf(home),
      later: since.withoutExcludesOf(home),
    }));

    const checkOutside: PathCheck = (path, member) => {
      if (member === undefined && this.#timeline.oidAt(path, this.#timeline.now)) return undefined;
      return since.whyPathIsHidden(path, member) ?? (present.isIgnored(path, "") ? IGNORED : undefined);
    };
    return (path, member) => {
      const hidden = then?.rules.whyPathIsHidden(path, member) ?? present.whyPathIsHidden(path, member);
      if (hidden) return hidden;
      if (!release || !isWithin(path, release.folder)) return whyMoved(path) ?? checkOutside(path, member);
      const inSkill = pathBelow(path, release.folder);
      const isStillPublished = member === undefined && release.descendant.files.has(inSkill);
      for (const { home, now, later } of homes) {
        const moved = joinPath(home, inSkill);
        const byExclude =
          now.whyPathIsHidden(moved, member) ?? (isStillPublished ? undefined : later.whyPathIsHidden(moved, member));
        if (byExclude?.cause === "excluded") return byExclude;
        if (!isStillPublished && inSkill !== "" && present.isIgnored(moved, home)) return IGNORED;
      }
      return isStillPublished ? undefined : whyMoved(path);
    };
  }

  #stateAt(time: CommitIndex): State | undefined {
    return this.#states.findLast((state) => state.time <= time);
  }

  /** Every exclude that has held after a state. */
  #rulesSince(state: State | undefined): PublishRules {
    return getOrAdd(this.#since, state, () => {
      const later = this.#states.filter(({ time }) => time > (state?.time ?? -1)).map(({ rules }) => rules);
      const all = [...later, this.#present].flatMap(({ settings }) => [...settings.excludes, ...settings.pastExcludes]);
      const excludes = [...new Map(all.map((list) => [JSON.stringify([list.folder, list.patterns]), list])).values()];
      return new PublishRules({ folder: this.#present.settings.folder, excludes });
    });
  }
}
