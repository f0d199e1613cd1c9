import { limits } from "../../schema/limits.ts";
import { MANIFEST_FILE } from "../../schema/manifest.ts";
import { isContainedPath } from "../../schema/names.ts";
import { matcherOf } from "../base/ignore-patterns.ts";
import { ancestorsOf, baseName, joinPath, parentOf } from "../base/paths.ts";
import { isSkippedName } from "../base/skipped-names.ts";
import type { Tree, TreeFile } from "../tree/tree.ts";

const MAX_LINK_HOPS = 40;
const TOO_DEEP = new RegExp(`^(?:[^/]*/){${limits.nesting}}[^/]*(?=/)`);
const ENV_FILE = /^\.env(\..+)?$/i;
const ENV_EXAMPLE = /[._-](example|sample|template|tmpl|dist)\b/i;
const BUILT_CONTENT = /(^|\/)files\/[0-9a-f]{64}\.bin$/;

/** The part of a tree that may be published, as folders, files and links that resolve only within it. */
export class PublishedTree {
  readonly files = new Map<string, TreeFile>();
  /** Each link's target, as written. */
  readonly links = new Map<string, string>();
  /** Files that are held back with a word, and that word. */
  readonly heldBack = new Map<string, string>();
  readonly submodules: string[];
  readonly unreadable: Tree["unreadable"];
  readonly #children = new Map<string, string[]>([["", []]]);

  /** Each list of `excludes` stands alone: a `!pattern` in one takes nothing back from another. */
  constructor(tree: Tree, ...excludes: (readonly string[])[]) {
    const matchers = excludes.map(matcherOf);
    const isExcluded = (path: string) => matchers.some((matches) => matches(path));
    const builds = builtCatalogs(tree);
    const isSkipped = (path: string) =>
      path.split("/").some(isSkippedName) ||
      (builds.size > 0 && [...ancestorsOf(path)].some((folder) => builds.has(folder))) ||
      isExcluded(path);

    const tooDeep = new Set<string>();
    const admits = (path: string) => {
      const [deepFolder] = TOO_DEEP.exec(path) ?? [];
      if (deepFolder !== undefined) tooDeep.add(deepFolder);
      return deepFolder === undefined && !isSkipped(path) && this.#admit(path);
    };

    for (const file of tree.files) {
      if (admits(file.path)) this.files.set(file.path, file);
    }
    for (const { path, target } of tree.links) {
      if (admits(path)) this.links.set(path, target);
    }
    this.submodules = tree.submodules.filter((path) => !isSkipped(`${path}/`));
    const reason = `it is nested past the limit of ${limits.nesting} folders`;
    const unreadable = [...tree.unreadable, ...Array.from(tooDeep, (path) => ({ path, reason }))];
    this.unreadable = unreadable.filter(({ path }) => !isSkipped(path) && !isExcluded(`${path}/`));
  }

  /** The names in a folder, held-back files included. Undefined for anything but a folder. */
  namesIn(folder: string): readonly string[] | undefined {
    return this.#children.get(folder);
  }

  folders(): Iterable<string> {
    return this.#children.keys();
  }

  /** The real file or folder at a path, after links and `..`. Undefined if the source does not publish one. */
  resolve(path: string): string | undefined {
    if (this.files.has(path)) return path;
    const pending = path.split("/").reverse();
    let current = "";
    let hops = 0;
    for (let part = pending.pop(); part !== undefined; part = pending.pop()) {
      if (part === "" || part === ".") continue;
      if (part === ".." && current === "") return undefined;
      const next = part === ".." ? parentOf(current) : joinPath(current, part);
      const target = this.links.get(next);
      if (target !== undefined) {
        if (++hops > MAX_LINK_HOPS || target.startsWith("/")) return undefined;
        pending.push(...target.split("/").reverse());
      } else if (this.files.has(next) || this.#children.has(next)) {
        current = next;
      } else {
        return undefined;
      }
    }
    return current;
  }

  #admit(path: string): boolean {
    let child = path;
    for (const folder of ancestorsOf(path)) {
      const siblings = this.#children.get(folder);
      if (siblings) {
        siblings.push(baseName(child));
        break;
      }
      this.#children.set(folder, [baseName(child)]);
      child = folder;
    }
    const reason = reasonToHoldBack(path);
    if (reason) this.heldBack.set(path, reason);
    return reason === undefined;
  }
}

function reasonToHoldBack(path: string): string | undefined {
  const name = baseName(path);
  if (ENV_FILE.test(name) && !ENV_EXAMPLE.test(name)) return "environment files often hold secrets";
  if (!isContainedPath(path) || /\/[a-z]:/i.test(path)) return "its path would leave the skill's folder on Windows";
  return undefined;
}

/** Known by shape rather than by a marker, which copying and uploading tend to drop. */
function builtCatalogs({ files }: Tree): Set<string> {
  const holdContent = new Set(
    files.filter(({ path }) => BUILT_CONTENT.test(path)).map(({ path }) => parentOf(parentOf(path))),
  );
  const manifests = files.filter(({ path }) => baseName(path) === MANIFEST_FILE);
  return new Set(manifests.map(({ path }) => parentOf(path)).filter((folder) => holdContent.has(folder)));
}
