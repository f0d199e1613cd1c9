import { posix } from "node:path";
import { groupBy } from "../base/collections.ts";
import { ancestorsOf, cleanPath, parentOf } from "../base/paths.ts";
import { type GitLocation, sizesOfObjects } from "../git/index.ts";
import { GIT_MODE, type GitEntry, readLinkTargets, type Tree, toTree } from "../tree/index.ts";
import { type LoggedCommit, readLog } from "./log.ts";

/** An index into `commits`, standing for the state just after that commit. */
export type CommitIndex = number;

type Change = LoggedCommit["changes"][number] & { time: CommitIndex };

/** Every state of every path on first-parent history, held in memory so that git is asked only once. */
export class Timeline {
  readonly commits: readonly LoggedCommit[];
  readonly repository: string;
  /** What each of them changed, in order. */
  readonly changes: readonly Change[];
  readonly #changes: Map<string, Change[]>;
  /** For each folder, every path that was ever below it. */
  readonly #below: Map<string, { path: string }[]>;
  readonly #sizes = new Map<string, number>();
  #linkTargets = new Map<string, string>();

  static async read(git: GitLocation): Promise<Timeline> {
    const timeline = new Timeline(git.repository, await readLog(git));
    const links = timeline.changes.filter(({ mode }) => mode === GIT_MODE.link);
    const [entries = []] = await timeline.#entriesOf([links]);
    timeline.#linkTargets = await readLinkTargets(git.repository, entries);
    return timeline;
  }

  private constructor(repository: string, commits: LoggedCommit[]) {
    this.repository = repository;
    this.commits = commits;
    this.changes = commits.flatMap(({ changes }, time) => changes.map((change) => ({ ...change, time })));
    const ofFiles = this.changes.filter(({ mode }) => mode !== GIT_MODE.submodule);
    this.#changes = groupBy(ofFiles, ({ path }) => path);
    const inFolders = this.paths().flatMap((path) => Array.from(ancestorsOf(path), (folder) => ({ folder, path })));
    this.#below = groupBy(inFolders, ({ folder }) => folder);
  }

  /** The time after the last commit: the working tree's. */
  get now(): CommitIndex {
    return this.commits.length;
  }

  paths(): string[] {
    return [...this.#changes.keys()].filter((path) => !path.startsWith("../"));
  }

  /** The configs that were ever above the source. */
  outerPaths(): string[] {
    return [...this.#changes.keys()].filter((path) => path.startsWith("../"));
  }

  oidAt(path: string, time: CommitIndex): string | undefined {
    return this.#changeAt(path, time)?.oid;
  }

  /** When any of these paths changed, in order. */
  timesOf(paths: readonly string[]): CommitIndex[] {
    const times = new Set(paths.flatMap((path) => (this.#changes.get(path) ?? []).map(({ time }) => time)));
    return [...times].sort((a, b) => a - b);
  }

  wasEverLink(path: string): boolean {
    return this.#changes.get(path)?.some(({ mode }) => mode === GIT_MODE.link) ?? false;
  }

  /** Every path that was ever at or below `start`, or that a link there could reach. */
  pathsReachedFrom(start: string): string[] {
    const reached = new Set<string>();
    const pending = new Set([start]);
    for (const next of pending) {
      const linksAbove = [...ancestorsOf(next)].filter((folder) => this.wasEverLink(folder));
      const below = (this.#below.get(next) ?? []).map(({ path }) => path);
      for (const path of [next, ...linksAbove, ...below]) {
        if (!this.#changes.has(path) || reached.has(path)) continue;
        reached.add(path);
        for (const target of this.#targetsOf(path)) pending.add(target);
      }
    }
    return [...reached];
  }

  /** For each request, a tree of just those paths as they were at that time. */
  async treesAt(requests: readonly { paths: readonly string[]; time: CommitIndex }[]): Promise<Tree[]> {
    const states = requests.map(({ paths, time }) => paths.flatMap((path) => this.#changeAt(path, time) ?? []));
    return (await this.#entriesOf(states)).map((entries) => toTree(this.repository, entries, this.#linkTargets));
  }

  #changeAt(path: string, time: CommitIndex): Change | undefined {
    return this.#changes.get(path)?.findLast((change) => change.time <= time);
  }

  #targetsOf(path: string): string[] {
    return (this.#changes.get(path) ?? []).flatMap(({ mode, oid }) => {
      const target = mode === GIT_MODE.link && oid ? this.#linkTargets.get(oid) : undefined;
      return target === undefined ? [] : [cleanPath(posix.join(parentOf(path), target))];
    });
  }

  /** Each list's files, less the deleted ones, with their sizes. */
  async #entriesOf(lists: readonly Change[][]): Promise<GitEntry[][]> {
    const unknown = [...new Set(lists.flat().flatMap(({ oid }) => (oid && !this.#sizes.has(oid) ? oid : [])))];
    for (const [index, size] of (await sizesOfObjects(this.repository, unknown)).entries()) {
      this.#sizes.set(unknown[index] as string, size || 0);
    }
    return lists.map((changes) =>
      changes.flatMap(({ path, mode, oid }) => (oid ? { path, mode, oid, size: this.#sizes.get(oid) ?? 0 } : [])),
    );
  }
}
