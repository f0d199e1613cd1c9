export { defaultBranchIn, mainBranchOf, tipOfBranch } from "./branches.ts";
export type { GitSettings } from "./environment.ts";
export { isLfsPointer, MAX_POINTER_BYTES } from "./lfs.ts";
export {
  FULL_HASH,
  gitSetting,
  hasShallowFile,
  isShallow,
  pathsInCommit,
  readObjects,
  records,
  resolveCommit,
  runGit,
  sizesOfObjects,
  UNSHALLOW_HINT,
} from "./local.ts";
export type { GitLocation } from "./location.ts";
export { type GitCall, GitError, spawnGit } from "./spawn.ts";
export { unmergedVersionsOf } from "./unmerged.ts";
