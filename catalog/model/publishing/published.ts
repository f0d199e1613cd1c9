// The one decision of what is published. The reader, history, archives, submit and install all ask here.

import type { Finding } from "../../../schema/finding.ts";
import { isArchive, isContainedPath, nameOf } from "../../../schema/names.ts";
import { indexBy } from "../../base/collections.ts";
import { isIgnoredBy, type PatternList } from "../../base/ignore-patterns.ts";
import { ancestorsOf, baseName, isWithin, joinPath, parentOf } from "../../base/paths.ts";
import { isSkippedName } from "../../base/skipped-names.ts";
import { isWithholding } from "../finding.ts";
import { isMarkerPath } from "../markers.ts";
import { covers, namesOf, type ReleaseRef, type Withdrawal } from "./withdrawals.ts";

/** Why something is not published. */
export interface Hidden {
  cause: "skipped" | "excluded" | "ignored" | "installed" | "internal" | "unsafe" | "withdrawn" | "withheld";
  reason: string;
}

/** Says why a path is hidden. With `member`, the path is an archive and that file in it is meant. */
export type PathCheck = (path: string, member?: string) => Hidden | undefined;

export interface RuleSettings {
  /** Where the source is. Lists of patterns can lie above it, so their folders start from the same top as this. */
  folder: string;
  /** Each stands alone: a `!pattern` in one takes nothing back from another. */
  excludes: readonly PatternList[];
  /** More excludes, for files that only past releases have. */
  pastExcludes: readonly PatternList[];
  /** The .gitignore files, outermost first. */
  ignores: readonly PatternList[];
  /** Built catalogs, installed copies, internal skills, and folders whose rules cannot be read. From the same top as `folder`. */
  hiddenFolders: ReadonlyMap<string, Hidden>;
  /** The `paths` of configs in folders of the source. Elsewhere in such a folder, nothing is a skill. */
  searchPaths: readonly { folder: string; paths: readonly string[] }[];
  withdrawals: readonly Withdrawal[];
}

const SKIPPED: Hidden = { cause: "skipped", reason: "it is never part of a skill" };
const EXCLUDED: Hidden = { cause: "excluded", reason: '"exclude" in skillquay.yaml covers it' };
const UNSEARCHED: Hidden = { cause: "excluded", reason: 'it is outside "paths" in skillquay.yaml' };
export const IGNORED: Hidden = { cause: "ignored", reason: "git ignores it" };

const ENV_FILE = /^\.env(\..+)?$/i;
const ENV_EXAMPLE = /[._-](example|sample|template|tmpl|dist)\b/i;

export class PublishRules {
  readonly settings: RuleSettings;
  readonly #hiddenFolders: ReadonlyMap<string, Hidden>;
  readonly #withdrawalsNamed: (names: string[]) => Withdrawal[];

  constructor(settings: Partial<RuleSettings> = {}) {
    this.settings = {
      folder: "",
      excludes: [],
      pastExcludes: [],
      ignores: [],
      hiddenFolders: new Map(),
      searchPaths: [],
      withdrawals: [],
      ...settings,
    };
    this.#hiddenFolders = new Map([...this.settings.hiddenFolders].map(([path, why]) => [path.normalize(), why]));
    this.#withdrawalsNamed = indexBy(this.settings.withdrawals, ({ ids, formerIds }) =>
      [...ids, ...formerIds].map(nameOf),
    );
  }

  /**
   * The path is relative to the source, and ends in `/` for a folder. A listing has no ignored files, and git ignores
   * no file that it tracks, so the .gitignore files are asked only about what is inside an archive.
   */
  readonly whyPathIsHidden: PathCheck = (path, member) => {
    if (member === undefined) return this.#whyHidden(path);
    // Also where the member would be if the archive were unpacked, with a folder of its own or without.
    const paths = [path, path.replace(/\.\w+$/, ""), parentOf(path)].map((folder) => joinPath(folder, member));
    if (paths.some((unpacked) => this.#isExcluded(unpacked))) return EXCLUDED;
    return (
      this.#whyHidden(joinPath(path, member)) ?? (this.isIgnored(joinPath(path, member), path) ? IGNORED : undefined)
    );
  };

  whyReleaseIsHidden(release: ReleaseRef & { findings?: readonly Finding[] }): Hidden | undefined {
    const withdrawal = this.#withdrawalsNamed(namesOf(release)).find((candidate) => covers(candidate, release));
    if (withdrawal) return { cause: "withdrawn", reason: withdrawal.reason };
    const error = release.findings?.find(isWithholding);
    return error && { cause: "withheld", reason: `${error.rule} at ${error.file}:${error.line}: ${error.message}` };
  }

  /** Whether git would ignore a path, were it not tracked. Patterns for the whole of `within` do not count. */
  isIgnored(path: string, within: string): boolean {
    const { folder, ignores } = this.settings;
    const lists = ignores.map((list) => list.withoutPatternsFor(joinPath(folder, within)));
    return isIgnoredBy(lists, joinPath(folder, path));
  }

  /** The same rules, less the excludes that cover the whole of one folder. */
  withoutExcludesOf(path: string): PublishRules {
    const folder = joinPath(this.settings.folder, path);
    return new PublishRules({
      ...this.settings,
      excludes: this.settings.excludes.map((list) => list.withoutPatternsFor(folder)),
    });
  }

  /** The same rules, with more folders or files of the source hidden. */
  withHidden(paths: readonly (readonly [string, Hidden])[]): PublishRules {
    if (paths.length === 0) return this;
    const { folder, hiddenFolders } = this.settings;
    const more = paths.map(([path, why]) => [joinPath(folder, path), why] as const);
    return new PublishRules({ ...this.settings, hiddenFolders: new Map([...more, ...hiddenFolders]) });
  }

  #whyHidden(path: string): Hidden | undefined {
    if (path.split("/").some(isSkippedName)) return SKIPPED;
    if (this.#isExcluded(path)) return EXCLUDED;
    const { folder, searchPaths } = this.settings;
    const isUnsearched = ({ folder, paths }: RuleSettings["searchPaths"][number]) =>
      isWithin(path, folder) && !paths.some((searched) => isWithin(path, searched));
    if (searchPaths.some(isUnsearched) && (isMarkerPath(path) || isArchive(path))) return UNSEARCHED;
    // With a slash at its end, a path is its own first ancestor.
    for (const above of this.#hiddenFolders.size > 0 ? ancestorsOf(`${joinPath(folder, path).normalize()}/`) : []) {
      if (this.#hiddenFolders.has(above)) return this.#hiddenFolders.get(above);
    }
    return path.endsWith("/") ? undefined : whyUnsafe(path);
  }

  #isExcluded(path: string): boolean {
    const { folder, excludes } = this.settings;
    return excludes.some((list) => list.test(joinPath(folder, path)));
  }
}

function whyUnsafe(path: string): Hidden | undefined {
  const name = baseName(path);
  if (ENV_FILE.test(name) && !ENV_EXAMPLE.test(name)) {
    return { cause: "unsafe", reason: "environment files often hold secrets" };
  }
  if (isContainedPath(path) && !/\/[a-z]:/i.test(path)) return undefined;
  return { cause: "unsafe", reason: "its path would leave the skill's folder on Windows" };
}
