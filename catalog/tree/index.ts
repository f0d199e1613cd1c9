export { findCheckout, statusOf, upwardsInCheckout } from "./checkout.ts";
export { GIT_MODE, type GitEntry, listCommit, listEntries, readLinkTargets, toTree } from "./commit.ts";
export { listFolder } from "./disk.ts";
export { namesInArchive, openArchive, readEach, readLocations, readOne } from "./read-files.ts";
export { GLOBAL_LOCK_FOLDER, IGNORE_FILE, isRuleFile, namesIn, outerRuleFilesOf } from "./rule-files.ts";
export { isSettled } from "./stamp.ts";
export type { FileLocation, Tree, TreeFile } from "./tree.ts";
