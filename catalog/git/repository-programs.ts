// A folder can arrive with a git config of its own: in a downloaded .git, or as a bare repository that someone committed.
// Such a config can name programs, which even `git status` would run.
import type { GitSettings } from "./environment.ts";

/** The keys that can make a reading command run a program, itself or by fetching a missing object. */
const PROGRAM_KEYS =
  "^(filter\\..*\\.(clean|smudge|process|required)|core\\.(sshcommand|gitproxy|askpass|alternaterefscommand)|" +
  "credential\\.(.*\\.)?helper|remote\\..*\\.(uploadpack|vcs)|protocol\\.(.*\\.)?allow|gc\\.recentobjectshook)$";

export const LIST_PROGRAM_KEYS = ["config", "--show-scope", "-z", "--get-regexp", PROGRAM_KEYS];

/** For every repository, since a hook needs no setting to be run. */
export const NO_HOOKS: GitSettings = [
  ["core.hooksPath", "/dev/null"],
  // Before git 2.36, "false" would be the name of a program.
  ["core.fsmonitor", ""],
];

/** Settings that put the user's own value, or none, in place of each that the repository has in that listing. */
export function overridesFor(listing: string): GitSettings {
  const ofUser = new Map<string, string>();
  const ofRepository = new Set<string>();
  for (const [, scope, key = "", value = ""] of listing.matchAll(/([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g)) {
    if (scope === "local" || scope === "worktree") ofRepository.add(key);
    else ofUser.set(key, value);
  }
  return [...ofRepository].map((key) => [key, ofUser.get(key) ?? ""]);
}
