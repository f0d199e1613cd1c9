import type { LockedSkill } from "../../schema/lock.ts";
import { type Skill, upstreamSchema } from "../../schema/manifest.ts";
import { joinPath } from "../base/paths.ts";
import { publicRemote } from "../base/repository-url.ts";

/** Where a vendored copy came from, by its entry in the lock. A folder on someone's machine is not named. */
export function upstreamOf(skill: Skill, entry: LockedSkill | undefined): Skill["upstream"] {
  if (!entry) return undefined;
  const { repository, scopeSource, source, commit, folder = "", path = "", digest } = entry;
  const fromGit = publicRemote(String(repository ?? ""));
  const upstream = {
    source: fromGit ?? publicRemote(String(scopeSource ?? source)),
    ...(fromGit && { commit, path: joinPath(folder, path) }),
    edited: digest !== skill.digest || undefined,
  };
  return upstreamSchema.safeParse(upstream).data;
}
