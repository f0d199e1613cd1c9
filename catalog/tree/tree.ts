/** Where a file's bytes are. Plain data, so that a reading can be cached with its locators. */
export type FileLocation =
  { file: string } | { repository: string; oid: string } | { archive: FileLocation; member: string } | { text: string };

export interface TreeFile {
  /** Relative to the tree, with `/` on every platform. */
  path: string;
  size: number;
  executable: boolean;
  locator: FileLocation;
  /** On disk: changes whenever the file does. Elsewhere the locator says it all. */
  stamp?: string;
  /** Git LFS holds this file, so git sources see only a pointer. */
  lfs?: boolean;
}

export interface TreeLink {
  path: string;
  target: string;
}

/** A listing of files, the same in shape for a folder, a commit and an archive. */
export interface Tree {
  /** Where it is, from the top of its repository or, outside one, of the disk. */
  folder: string;
  files: TreeFile[];
  links: TreeLink[];
  /** Rule files that govern it but are not among its files: those above it (`../`), and those that git ignores. */
  ruleFiles: TreeFile[];
  submodules: string[];
  /** On disk: the checkouts inside it. With no checkout around it, its root too, which may be a copy of one. */
  checkouts?: string[];
  unreadable: { path: string; reason: string }[];
}

export function emptyTree(): Tree {
  return { folder: "", files: [], links: [], ruleFiles: [], submodules: [], unreadable: [] };
}
