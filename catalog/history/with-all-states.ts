import type { Skill } from "../../schema/manifest.ts";
import { pathFrom } from "../base/disk-paths.ts";
import { isShallow, resolveCommit } from "../git/index.ts";
import type { LoadedTree } from "../read/load-tree.ts";
import { findCheckout } from "../tree/index.ts";
import { findAllStates } from "./find-releases.ts";
import { Timeline } from "./timeline.ts";

/**
 * The skills of a catalog on disk, with every committed state among their releases, whatever `history` publishes.
 * That is all that a withdrawal could mean. Undefined for a shallow clone, which cannot tell.
 */
export async function withAllStates(root: string, skills: Skill[], loaded: LoadedTree) {
  const { config, rules, policy } = loaded;
  const repository = findCheckout(root);
  const commit = repository && (await resolveCommit(repository, "HEAD"));
  if (!commit) return skills;
  if (await isShallow(repository)) return undefined;
  const git = { repository, commit, folder: pathFrom(repository, root) };
  // Only a digest depends on shared files, and finding those of the past is slow.
  const hasDigest = rules.settings.withdrawals.some(({ selector = "" }) => /^sha256:/i.test(selector));
  const published = hasDigest ? loaded.published : undefined;
  return findAllStates(skills, {
    timeline: await Timeline.read(git),
    config,
    rules,
    published,
    checks: { policy, rules: [] },
  });
}
