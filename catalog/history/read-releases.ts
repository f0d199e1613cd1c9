import type { Release } from "../../schema/manifest.ts";
import { nonEmpty } from "../base/collections.ts";
import { inOrder } from "../model/finding.ts";
import { type Candidate, ownersOf } from "../read/discover/in-folders.ts";
import { discoverAll } from "../read/discover/index.ts";
import type { PublishedTree } from "../read/publishing/published-tree.ts";
import { type RecordOptions, readRecords } from "../read/read-records.ts";
import { inclusionsOf, locatorsOf, type Owner, ownerOf, type SkillRecord } from "../read/skill-record.ts";
import type { FileLocation } from "../tree/index.ts";
import type { Descendant, PastRules } from "./past-rules.ts";
import type { SkillHistory } from "./skill-history.ts";
import type { CommitIndex } from "./timeline.ts";

export interface ReleaseRequest {
  history: SkillHistory;
  time: CommitIndex;
  /** Without it, only the files that give the name and the version are read. */
  complete?: boolean;
  /** Otherwise a state with no version, which is never published, is not searched for paths or checked. */
  evenUnversioned?: boolean;
  descendant?: Descendant;
}

/** A skill as it was at one time. */
export interface PastRelease extends ReleaseRequest {
  name: string;
  record: SkillRecord;
  release: Omit<Release, "version"> & { version?: string };
  locators: [digest: string, FileLocation][];
}

export type Checks = Pick<RecordOptions, "policy" | "rules">;

interface Found {
  request: ReleaseRequest;
  /** The skills of that same state, as they are read. */
  owners: Map<string, Owner>;
  isWanted: boolean;
}

const UNKNOWN: Descendant = { paths: [], files: new Set() };

/** In the order asked for. A state that holds no readable skill gives nothing. */
export type ReleaseReader = (requests: readonly ReleaseRequest[]) => Promise<PastRelease[]>;

/** Reads past states with the one reader. */
export function releaseReader(rules: PastRules, options: Checks & Pick<RecordOptions, "references">): ReleaseReader {
  // Each pass over the history has cache entries of its own.
  let passes = 0;
  return async (requests) => {
    const found = await discoverPast(requests, rules);
    const checks: RecordOptions["checks"] = (candidate) => {
      const { request, isWanted } = found.get(candidate) as Found;
      return request.complete ? (isWanted && !request.evenUnversioned ? "if versioned" : "always") : "never";
    };
    const read: [Candidate, Found, SkillRecord][] = [];
    const cacheAs = `releases ${passes++}`;
    for await (const { candidate, record } of readRecords(found.keys(), { ...options, checks, cacheAs })) {
      const context = found.get(candidate);
      if (!record || !context) continue;
      context.owners.set(candidate.path, ownerOf(record));
      if (context.isWanted) read.push([candidate, context, record]);
    }
    return read.map(([candidate, { request, owners }, record]) => {
      const findings = nonEmpty(inOrder(record.findings));
      const release = { ...record.release, findings, includes: inclusionsOf(candidate, owners) };
      return { ...request, name: record.name, record, release, locators: locatorsOf(candidate, record) };
    });
  };
}

async function discoverPast(requests: readonly ReleaseRequest[], rules: PastRules): Promise<Map<Candidate, Found>> {
  // Most skills have no file but their SKILL.md, and are then read whole at the first go.
  const isComplete = ({ complete, history }: ReleaseRequest) =>
    complete || history.defining.length === history.related.length;
  const trees = await rules.treesAt(
    requests.map((request) => {
      const { history, time, descendant = UNKNOWN } = request;
      const paths = isComplete(request) ? history.related : history.defining;
      return { time, paths, release: { folder: history.path, descendant } };
    }),
  );
  const found = new Map<Candidate, Found>();
  for (const [index, request] of requests.entries()) {
    const { history, time } = request;
    const published = trees[index] as PublishedTree;
    // With no config then, its own folder is searched, as today's config may have to name it.
    const { paths } = rules.configAt(time) ?? { paths: [history.path] };
    const { candidates } = await discoverAll(published, paths);
    const own = candidates.filter(({ archive, path }) => (archive ?? path) === history.path);
    const context = { request: { ...request, complete: isComplete(request) }, owners: new Map() };
    for (const candidate of own) found.set(candidate, { ...context, isWanted: true });
    for (const candidate of ownersOf(published, own)) found.set(candidate, { ...context, isWanted: false });
  }
  return found;
}
