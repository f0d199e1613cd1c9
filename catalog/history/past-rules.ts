// What may be published of a past release: nothing that was hidden then, has been hidden since, or is hidden now.
import type { Config } from "../../schema/config.ts";
import { isConfigFile } from "../../schema/names.ts";
import { groupBy } from "../base/collections.ts";
import { UserError } from "../base/errors.ts";
import type { PatternList } from "../base/ignore-patterns.ts";
import { ancestorsOf, baseName, isWithin, joinPath, parentOf, pathBelow } from "../base/paths.ts";
import { isMarker } from "../model/markers.ts";
import { type Hidden, IGNORED, type PathCheck, PublishRules } from "../model/publishing/published.ts";
import { internalSkillsIn } from "../read/publishing/internal-skills.ts";
import { PublishedTree } from "../read/publishing/published-tree.ts";
import { readRules, type SourceRules } from "../read/publishing/read-rules.ts";
import { IGNORE_FILE, isRuleFile } from "../tree/rule-files.ts";
import type { Tree } from "../tree/tree.ts";
import { Moves } from "./moves.ts";
import type { CommitIndex, Timeline } from "./timeline.ts";

interface State extends SourceRules {
  time: CommitIndex;
  hasConfig: boolean;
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
  readonly #excludesSince = new Map<State | undefined, PatternList[]>();

  static async read(timeline: Timeline, present: PublishRules): Promise<PastRules> {
    // A .gitignore never covered a file that git tracked, so only today's says anything about the past.
    const paths = [...timeline.paths(), ...timeline.outerPaths()].filter(
      (path) => isRuleFile(path) && baseName(path) !== IGNORE_FILE,
    );
    const times = timeline.timesOf(paths);
    const reached = paths.flatMap((path) => timeline.pathsReachedFrom(path));
    const trees = await timeline.inMemory(await timeline.treesAt(times.map((time) => ({ time, paths: reached }))));
    const states: State[] = [];
    for (const [at, time] of times.entries()) {
      const tree = { ...(trees[at] as Tree), folder: present.settings.folder };
      const hasConfig = [...tree.files, ...tree.links].some(({ path }) => isConfigFile(path));
      try {
        states.push({ ...(await readRules(tree)), time, hasConfig });
      } catch (error) {
        // Nothing was built from a broken config. The ones before it and after it both hold.
        if (!(error instanceof UserError)) throw error;
      }
    }
    return new PastRules(states, present, timeline);
  }

  private constructor(states: State[], present: PublishRules, timeline: Timeline) {
    this.#timeline = timeline;
    this.#states = states;
    this.#present = present;
    const { config, nested = [] } = states.at(-1) ?? {};
    this.#moves = new Moves(timeline, present, [config ?? [], nested.map((found) => found.config)].flat());
    this.#markersByFolder = groupBy(
      timeline.paths().filter((path) => isMarker(baseName(path))),
      parentOf,
    );
  }

  /** The folders that were searched for skills. With no config then, the skill's own, as today's may have to name it. */
  searchPathsAt(time: CommitIndex, folder: string): readonly string[] | undefined {
    const state = this.#stateAt(time);
    return state?.hasConfig ? state.config.paths : [folder];
  }

  /** What may be published of some paths as they were at a time. With `release`, they are those of that release. */
  async treesAt(requests: readonly TreeRequest[]): Promise<PublishedTree[]> {
    const markersAbove = (paths: readonly string[]) =>
      [...new Set(paths.flatMap((path) => [...ancestorsOf(path)]))]
        .flatMap((folder) => this.#markersByFolder.get(folder) ?? [])
        .flatMap((marker) => this.#timeline.pathsReachedFrom(marker));
    const trees = await this.#timeline.treesAt(requests);
    const markers = await this.#timeline.treesAt(
      requests.map(({ time, paths }) => ({ time, paths: markersAbove(paths) })),
    );
    const internal = await internalSkillsIn(
      markers.map((tree) => new PublishedTree(tree)),
      this.#isInternal,
    );
    return requests.map(({ time, release }, at) => {
      const check = release ? this.#checkFor(release.folder, time, release.descendant) : this.#checkOutside(time);
      // Another skill goes as a whole. Without its SKILL.md, its other files would pass for nobody's.
      const moved = (markers[at] as Tree).files.flatMap(({ path }) => {
        const isOther = isMarker(baseName(path)) && !isWithin(release?.folder ?? "", parentOf(path));
        const hidden = isOther && this.#moves.whyHidden(path, time);
        return hidden ? [[parentOf(path), hidden] as const] : [];
      });
      const skills = [...(internal[at] ?? []), ...moved];
      if (skills.length === 0) return new PublishedTree(trees[at] as Tree, check);
      const then = new PublishRules().hiding(skills);
      return new PublishedTree(trees[at] as Tree, (path, member) => check(path, member) ?? then.whyPathIsHidden(path));
    });
  }

  /** For the release that was in `folder` at that time. */
  #checkFor(folder: string, time: CommitIndex, { paths, files }: Descendant): PathCheck {
    const then = this.#stateAt(time);
    const present = this.#present;
    const later = new PublishRules({ folder: present.settings.folder, excludes: this.#excludesAfter(then) });
    const homes = [...new Set([folder, ...paths])].map((home) => ({
      home,
      now: present.sparing(home),
      since: later.sparing(home),
    }));
    const checkOutside = this.#checkOutside(time);
    return (path, member) => {
      if (!isWithin(path, folder)) return checkOutside(path, member);
      const hidden = then?.rules.whyPathIsHidden(path, member) ?? present.whyPathIsHidden(path, member);
      if (hidden) return hidden;
      const inSkill = pathBelow(path, folder);
      const isStillPublished = member === undefined && files.has(inSkill);
      for (const { home, now, since } of homes) {
        const moved = joinPath(home, inSkill);
        const byExclude =
          now.whyPathIsHidden(moved, member) ?? (isStillPublished ? undefined : since.whyPathIsHidden(moved, member));
        if (byExclude?.cause === "excluded") return byExclude;
        if (!isStillPublished && inSkill !== "" && present.isIgnored(moved, home)) return IGNORED;
      }
      return isStillPublished ? undefined : this.#whyMovedFileIsHidden(path, time);
    };
  }

  /** For what lies outside a release's folder. */
  #checkOutside(time: CommitIndex): PathCheck {
    const then = this.#stateAt(time);
    const present = this.#present;
    const later = new PublishRules({ folder: present.settings.folder, excludes: this.#excludesAfter(then) });
    return (path, member) => {
      const hidden =
        then?.rules.whyPathIsHidden(path, member) ??
        present.whyPathIsHidden(path, member) ??
        this.#whyMovedFileIsHidden(path, time);
      if (hidden || (member === undefined && this.#timeline.oidAt(path, this.#timeline.now))) return hidden;
      return later.whyPathIsHidden(path, member) ?? (present.isIgnored(path, "") ? IGNORED : undefined);
    };
  }

  #whyMovedFileIsHidden(path: string, time: CommitIndex): Hidden | undefined {
    return isMarker(baseName(path)) ? undefined : this.#moves.whyHidden(path, time);
  }

  configAt(time: CommitIndex): Config | undefined {
    const state = this.#stateAt(time);
    return state?.hasConfig ? state.config : undefined;
  }

  #stateAt(time: CommitIndex): State | undefined {
    return this.#states.findLast((state) => state.time <= time);
  }

  #excludesAfter(state: State | undefined): PatternList[] {
    let lists = this.#excludesSince.get(state);
    if (!lists) {
      const later = this.#states.filter(({ time }) => time > (state?.time ?? -1)).map(({ rules }) => rules);
      const all = [...later, this.#present].flatMap(({ settings }) => [...settings.excludes, ...settings.pastExcludes]);
      lists = [...new Map(all.map((list) => [JSON.stringify([list.folder, list.patterns]), list])).values()];
      this.#excludesSince.set(state, lists);
    }
    return lists;
  }
}
