/** Where in git a tree comes from. */
export interface GitLocation {
  /** A checkout or a bare repository on this machine. */
  repository: string;
  commit: string;
  /** The source's folder within the repository. */
  folder: string;
  /** The repository's address, fit to publish. */
  remote?: string;
  /** The branch on which to edit the source. Looked up only for a build. */
  branch?: string;
  /** Files and folders that differ from the commit, relative to the source. */
  uncommitted?: string[];
}
