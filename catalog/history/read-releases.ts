import type { Release } from "../../schema/manifest.ts";
import { inOrder } from "../model/finding.ts";
import type { PublishRules } from "../model/publishing/published.ts";
import type { RulePolicy } from "../model/rule-policy.ts";
import { type Candidate, ownersOf } from "../read/discover/in-folders.ts";
import { discoverAll } from "../read/discover/index.ts";
import type { Rule } from "../read/lint-rules/rule.ts";
import { inclusionsOf, type Owner } from "../read/publishing/inclusions.ts";
import type { PublishedTree } from "../read/publishing/published-tree.ts";
import { type RecordOptions, readRecords } from "../read/read-records.ts";
import type { ReferenceSearch } from "../read/shared/references.ts";
import { locatorsOf, ownerOf, type SkillRecord } from "../read/skill-record.ts";
import type { FileLocation } from "../tree/tree.ts";
import { type Descendant, PastRules } from "./past-rules.ts";
import type { SkillHistory } from "./skill-history.ts";
import type { CommitIndex, Timeline } from "./timeline.ts";

export interface ReleaseRequest {
  history: SkillHistory;
  time: CommitIndex;
  /** Without it, only the files that give the name and the version are read. */
  complete?: boolean;
  descendant?: Descendant;
}

/** A skill as it was at one time. */
export interface PastRelease extends ReleaseRequest {
  name: string;
  record: SkillRecord;
  release: Omit<Release, "version"> & { version?: string };
  locators: [digest: string, FileLocation][];
}

export interface Checks {
  policy: RulePolicy;
  rules: readonly Rule[];
}

interface Found {
  request: ReleaseRequest;
  /** The skills of that same state, as they are read. */
  owners: Map<string, Owner>;
  isWanted: boolean;
}

const UNKNOWN: Descendant = { paths: [], files: new Set() };

/** Reads past states with the one reader. */
export class ReleaseReader {
  readonly rules: PastRules;
  readonly #checks: Checks & Pick<RecordOptions, "references">;
  /** Each pass over the history has cache entries of its own. */
  #reads = 0;

  static async create(timeline: Timeline, present: PublishRules, checks: Checks, references: ReferenceSearch) {
    return new ReleaseReader(await PastRules.read(timeline, present), checks, references);
  }

  private constructor(rules: PastRules, checks: Checks, references: ReferenceSearch) {
    this.rules = rules;
    this.#checks = { ...checks, references };
  }

  /** In the order asked for. A state that holds no readable skill gives nothing. */
  async read(requests: readonly ReleaseRequest[]): Promise<PastRelease[]> {
    const found = await this.#discover(requests);
    const checks: RecordOptions["checks"] = (candidate) => {
      const { request, isWanted } = found.get(candidate) as Found;
      return request.complete ? (isWanted ? "if versioned" : "always") : "never";
    };
    const read: [Candidate, Found, SkillRecord][] = [];
    const options = { ...this.#checks, checks, cacheAs: `releases ${this.#reads++}` };
    for await (const { candidate, record } of readRecords(found.keys(), options)) {
      const context = found.get(candidate);
      if (!record || !context) continue;
      context.owners.set(candidate.path, ownerOf(record));
      if (context.isWanted) read.push([candidate, context, record]);
    }
    return read.map(([candidate, { request, owners }, record]) => ({
      ...request,
      name: record.name,
      record,
      release: {
        ...record.release,
        findings: record.findings.length > 0 ? inOrder(record.findings) : undefined,
        includes: inclusionsOf(candidate, owners),
      },
      locators: locatorsOf(candidate, record),
    }));
  }

  async #discover(wanted: readonly ReleaseRequest[]): Promise<Map<Candidate, Found>> {
    // Most skills have no file but their SKILL.md, and are then read whole at the first go.
    const requests = wanted.map((request) => {
      const { defining, related } = request.history;
      return { ...request, complete: request.complete || defining.length === related.length };
    });
    const trees = await this.rules.treesAt(
      requests.map(({ history, time, complete, descendant = UNKNOWN }) => ({
        time,
        paths: complete ? history.related : history.defining,
        release: { folder: history.path, descendant },
      })),
    );
    const found = new Map<Candidate, Found>();
    for (const [index, request] of requests.entries()) {
      const { history, time } = request;
      const published = trees[index] as PublishedTree;
      const { candidates } = await discoverAll(published, this.rules.searchPathsAt(time, history.path));
      const own = candidates.filter(({ archive, path }) => (archive ?? path) === history.path);
      const context = { request, owners: new Map() };
      for (const candidate of own) found.set(candidate, { ...context, isWanted: true });
      for (const candidate of ownersOf(published, own)) found.set(candidate, { ...context, isWanted: false });
    }
    return found;
  }
}
