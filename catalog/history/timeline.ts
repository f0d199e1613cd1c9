import { posix } from "node:path";
import { limits } from "../../schema/limits.ts";
import { ancestorsOf, cleanPath, parentOf } from "../base/paths.ts";
import { decodeText } from "../base/text.ts";
import { readObjects, sizesOfObjects } from "../git/local.ts";
import type { GitLocation } from "../git/location.ts";
import { GIT_MODE, MAX_LINK } from "../tree/commit.ts";
import { emptyTree, type Tree, type TreeFile } from "../tree/tree.ts";
import { type LoggedCommit, readLog } from "./log.ts";

/** An index into `commits`, standing for the state just after that commit. */
export type CommitIndex = number;

interface Change {
  time: CommitIndex;
  mode: string;
  oid: string | undefined;
}

/** Every state of every path on first-parent history, held in memory so that git is asked only once. */
export class Timeline {
  readonly commits: readonly LoggedCommit[];
  readonly repository: string;
  readonly #changes = new Map<string, Change[]>();
  /** For each folder, every path that was ever below it. */
  readonly #below = new Map<string, string[]>();
  readonly #linkTargets = new Map<string, string>();
  readonly #sizes = new Map<string, number>();

  static async read(git: GitLocation): Promise<Timeline> {
    const timeline = new Timeline(git.repository, await readLog(git));
    await timeline.#readLinks();
    return timeline;
  }

  private constructor(repository: string, commits: LoggedCommit[]) {
    this.repository = repository;
    this.commits = commits;
    for (const [time, { changes }] of commits.entries()) {
      for (const { path, mode, oid } of changes) {
        if (mode !== GIT_MODE.submodule) append(this.#changes, path, { time, mode, oid });
      }
    }
    for (const path of this.paths()) {
      for (const folder of ancestorsOf(path)) append(this.#below, folder, path);
    }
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
      for (const path of [next, ...linksAbove, ...(this.#below.get(next) ?? [])]) {
        if (!this.#changes.has(path) || reached.has(path)) continue;
        reached.add(path);
        for (const target of this.#targetsOf(path)) pending.add(target);
      }
    }
    return [...reached];
  }

  /** For each request, a tree of just those paths as they were at that time. */
  async treesAt(requests: readonly { paths: readonly string[]; time: CommitIndex }[]): Promise<Tree[]> {
    const listings = requests.map(({ paths, time }) =>
      paths.flatMap((path) => {
        const { mode, oid } = this.#changeAt(path, time) ?? {};
        return oid ? [{ path, mode, oid }] : [];
      }),
    );
    await this.#readSizes(listings.flat().map(({ oid }) => oid));
    return listings.map((listing) => {
      const tree = emptyTree();
      for (const { path, mode, oid } of listing) {
        const target = mode === GIT_MODE.link ? this.#linkTargets.get(oid) : undefined;
        const file = { path, size: this.#sizes.get(oid) ?? 0, executable: mode === GIT_MODE.executable };
        if (target === undefined) tree.files.push({ ...file, locator: { repository: this.repository, oid } });
        else tree.links.push({ path, target });
      }
      return tree;
    });
  }

  /** The same trees with their files' bytes, all read at once. Only for a few small files. */
  async inMemory(trees: readonly Tree[]): Promise<Tree[]> {
    const isSmall = ({ size }: TreeFile) => size <= limits.configBytes;
    const oidOf = ({ locator }: TreeFile) => ("oid" in locator ? locator.oid : "");
    const oids = [...new Set(trees.flatMap(({ files }) => files.filter(isSmall).map(oidOf)))];
    const texts = new Map((await readObjects(this.repository, oids)).map((bytes, at) => [oids[at], decodeText(bytes)]));
    const withText = (file: TreeFile) =>
      isSmall(file) ? { ...file, locator: { text: texts.get(oidOf(file)) ?? "" } } : file;
    return trees.map((tree) => ({ ...tree, files: tree.files.map(withText) }));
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

  async #readLinks(): Promise<void> {
    const changes = [...this.#changes.values()].flat();
    const all = [...new Set(changes.flatMap(({ mode, oid }) => (mode === GIT_MODE.link && oid ? [oid] : [])))];
    await this.#readSizes(all);
    const oids = all.filter((oid) => (this.#sizes.get(oid) ?? 0) <= MAX_LINK);
    for (const [index, bytes] of (await readObjects(this.repository, oids)).entries()) {
      this.#linkTargets.set(oids[index] as string, decodeText(bytes));
    }
  }

  async #readSizes(oids: readonly string[]): Promise<void> {
    const unknown = [...new Set(oids)].filter((oid) => !this.#sizes.has(oid));
    for (const [index, size] of (await sizesOfObjects(this.repository, unknown)).entries()) {
      this.#sizes.set(unknown[index] as string, size);
    }
  }
}

function append<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}
