import { limits } from "../../../schema/limits.ts";
import { ancestorsOf, baseName, joinPath, parentOf } from "../../base/paths.ts";
import { compareText } from "../../base/text.ts";
import { isMarkerPath } from "../../model/markers.ts";
import { type PathCheck, PublishRules } from "../../model/publishing/published.ts";
import type { Tree, TreeFile } from "../../tree/index.ts";

const MAX_LINK_HOPS = 40;
/** A path with an empty part, `.`, `..` or a letter that may have an accent. */
const NEEDS_WALK = /(^|\/)\.{0,2}(\/|$)|[^ -~]/;
const TOO_DEEP = new RegExp(`^(?:[^/]*/){${limits.nesting}}[^/]*(?=/)`);

/** The part of a tree that may be published, as folders, files and links that resolve only within it. */
export class PublishedTree {
  readonly files = new Map<string, TreeFile>();
  /** Each link's target, as written. */
  readonly links = new Map<string, string>();
  /** The files that are unsafe to publish, and why. Unlike other hidden files, each gets a finding. */
  readonly unsafeFiles = new Map<string, string>();
  readonly submodules: string[];
  /** The folders that are the top of a repository. */
  repositoryRoots: string[];
  readonly unreadable: Tree["unreadable"];
  readonly #children = new Map<string, string[]>([["", []]]);

  readonly whyHidden: PathCheck;
  readonly #skillFolders = new Set<string>();

  constructor(tree: Tree, whyHidden: PathCheck = new PublishRules().whyPathIsHidden) {
    this.whyHidden = whyHidden;
    const tooDeep = new Set<string>();
    const admit = (path: string) => {
      const [deepFolder] = TOO_DEEP.exec(path) ?? [];
      if (deepFolder !== undefined) tooDeep.add(deepFolder);
      return deepFolder === undefined && this.#admit(path);
    };

    for (const file of tree.files) {
      if (admit(file.path)) this.files.set(file.path, file);
    }
    for (const { path, target } of tree.links) {
      if (admit(path)) this.links.set(path, target);
    }
    this.submodules = tree.submodules.filter((path) => !whyHidden(`${path}/`));
    this.repositoryRoots = [...(tree.folder === "" ? [""] : []), ...tree.submodules, ...(tree.checkouts ?? [])];
    const reason = `it is nested past the limit of ${limits.nesting} folders`;
    const unreadable = [...tree.unreadable, ...Array.from(tooDeep, (path) => ({ path, reason }))];
    this.unreadable = unreadable.filter(({ path }) => path === "" || !(whyHidden(path) ?? whyHidden(`${path}/`)));
  }

  /** For keys in the cache: its paths and the targets of its links, whatever the files hold. */
  toJSON(): string[][] {
    const lists = [this.files.keys(), this.unsafeFiles.keys(), [...this.links].map((link) => link.join("\0"))];
    return [...lists, this.submodules, this.repositoryRoots].map((list) => [...list].sort());
  }

  /** The nearest folder above a file that is a skill's. */
  skillFolderOf(path: string): string | undefined {
    for (const folder of ancestorsOf(path)) if (this.#skillFolders.has(folder)) return folder;
    return undefined;
  }

  /** The names in a folder, unsafe files included. Undefined for anything but a folder. */
  namesIn(folder: string): readonly string[] | undefined {
    return this.#children.get(folder);
  }

  folders(): Iterable<string> {
    return this.#children.keys();
  }

  /** The real file or folder at a path, after links and `..`. Undefined if the source does not publish one. */
  resolve(path: string): string | undefined {
    if (this.files.has(path)) return path;
    if (this.links.size === 0 && !NEEDS_WALK.test(path)) return this.#children.has(path) ? path : undefined;
    const pending = path.split("/").reverse();
    let current = "";
    let hops = 0;
    for (let part = pending.pop(); part !== undefined; part = pending.pop()) {
      if (part === "" || part === ".") continue;
      if (part === ".." && current === "") return undefined;
      const next = part === ".." ? parentOf(current) : joinPath(current, this.#nameIn(current, part));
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

  /** The file at a path, after links. */
  fileAt(path: string): TreeFile | undefined {
    return this.files.get(this.resolve(path) ?? "");
  }

  /** The file at a path, or every file below it, by paths that start with it. Links to folders below it are left. */
  filesBelow(path: string): string[] {
    if (this.fileAt(path)) return [path];
    const real = this.resolve(path);
    const names = real === undefined ? [] : (this.namesIn(real) ?? []);
    return names.toSorted(compareText).flatMap((name) => {
      const below = joinPath(path, name);
      return this.links.has(joinPath(real ?? "", name)) && !this.fileAt(below) ? [] : this.filesBelow(below);
    });
  }

  /** An accent can be stored in two ways, and on macOS either opens the file. */
  #nameIn(folder: string, written: string): string {
    if (!/[^ -~]/.test(written)) return written;
    const isThere = (path: string) => this.files.has(path) || this.links.has(path) || this.#children.has(path);
    const spellings = [written, written.normalize("NFC"), written.normalize("NFD")];
    return spellings.find((name) => isThere(joinPath(folder, name))) ?? written;
  }

  #admit(path: string): boolean {
    const hidden = this.whyHidden(path);
    if (hidden && hidden.cause !== "unsafe") return false;
    if (isMarkerPath(path)) this.#skillFolders.add(parentOf(path));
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
    if (hidden) this.unsafeFiles.set(path, hidden.reason);
    return !hidden;
  }
}
