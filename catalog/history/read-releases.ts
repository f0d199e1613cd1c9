import type { Config } from "../../schema/config.ts";
import type { Finding } from "../../schema/finding.ts";
import type { Skill } from "../../schema/manifest.ts";
import { isConfigFile } from "../../schema/names.ts";
import { detached } from "../base/text.ts";
import { readObjects } from "../git/local.ts";
import type { RulePolicy } from "../model/rule-policy.ts";
import { parseConfig } from "../read/config.ts";
import type { Candidate } from "../read/discover.ts";
import { locatorsOf, openSkills } from "../read/open-skill.ts";
import { PublishedTree } from "../read/published-tree.ts";
import { discoverAll } from "../read/read-tree.ts";
import { checkSkill } from "../read/run-rules.ts";
import type { SkillRule } from "../read/skill-rule.ts";
import type { FileLocation, Tree } from "../tree/tree.ts";
import type { SkillHistory } from "./skill-history.ts";
import type { CommitIndex, Timeline } from "./timeline.ts";

/** A skill as it was at one time. */
export interface PastRelease extends Pick<Skill, "description" | "version" | "digest" | "entry" | "files"> {
  name: string;
  history: SkillHistory;
  time: CommitIndex;
  /** False when only the defining files were read. */
  isComplete: boolean;
  findings: Finding[];
  locators: [digest: string, FileLocation][];
}

export interface ReleaseRequest {
  history: SkillHistory;
  time: CommitIndex;
  whole?: boolean;
}

export interface Checks {
  policy: RulePolicy;
  rules: readonly SkillRule[];
}

/** Reads past states with the one reader. What was excluded then, or is now, stays out. */
export class ReleaseReader {
  readonly #timeline: Timeline;
  readonly #configs: { time: CommitIndex; config: Config }[];
  readonly #present: Config;
  readonly #checks: Checks;

  static async create(timeline: Timeline, repository: string, present: Config, checks: Checks) {
    return new ReleaseReader(timeline, await pastConfigs(timeline, repository), present, checks);
  }

  private constructor(
    timeline: Timeline,
    configs: { time: CommitIndex; config: Config }[],
    present: Config,
    checks: Checks,
  ) {
    this.#timeline = timeline;
    this.#configs = configs;
    this.#present = present;
    this.#checks = checks;
  }

  /** In the order asked for. A state that holds no readable skill gives nothing. */
  async read(wanted: readonly ReleaseRequest[]): Promise<PastRelease[]> {
    const found = await this.#discover(wanted);
    const releases: PastRelease[] = [];
    for await (const { candidate, skill } of openSkills(found.keys())) {
      const context = found.get(candidate);
      if (!skill || !context) continue;
      const { history, time, whole, layout } = context;
      const isComplete = whole || history.defining.length === history.paths.length;
      const { policy, rules } = this.#checks;
      const { description, version } = skill.fields;
      const kept = detached({ name: skill.name, description, version });
      releases.push({
        history,
        time,
        isComplete,
        ...kept,
        digest: skill.digest,
        entry: skill.entry.path,
        files: skill.files.map(({ record }) => record),
        findings: isComplete && version ? policy.apply(checkSkill(skill, layout, rules)) : [],
        locators: locatorsOf(candidate, skill),
      });
    }
    return releases;
  }

  async #discover(
    wanted: readonly ReleaseRequest[],
  ): Promise<Map<Candidate, ReleaseRequest & { layout: PublishedTree }>> {
    const requests = wanted.map(({ history, time, whole }) => ({
      time,
      paths: whole ? history.paths : history.defining,
    }));
    const trees = await this.#timeline.treesAt(requests);
    const found = new Map<Candidate, ReleaseRequest & { layout: PublishedTree }>();
    for (const [index, request] of wanted.entries()) {
      const then = this.#configs.findLast(({ time }) => time <= request.time)?.config;
      const layout = new PublishedTree(trees[index] as Tree, this.#present.exclude, then?.exclude ?? []);
      // The folder is named outright if it is served today, which it may be only through `paths`.
      const { candidates } = await discoverAll(layout, then ? then.paths : [request.history.path]);
      for (const candidate of candidates) {
        if ((candidate.archive ?? candidate.path) === request.history.path)
          found.set(candidate, { ...request, layout });
      }
    }
    return found;
  }
}

async function pastConfigs(timeline: Timeline, repository: string): Promise<{ time: CommitIndex; config: Config }[]> {
  const paths = [...timeline.paths()].filter(isConfigFile);
  const states = timeline.timesOf(paths).flatMap((time) => {
    const [oid] = paths.flatMap((path) => timeline.oidAt(path, time) ?? []);
    return oid ? [{ time, oid }] : [];
  });
  const contents = await readObjects(
    repository,
    states.map(({ oid }) => oid),
  );
  return states.flatMap(({ time }, index) => {
    try {
      return [{ time, config: parseConfig(contents[index] as Uint8Array) }];
    } catch {
      // Nothing was built from a broken config, so the one before it still held.
      return [];
    }
  });
}
