import type { Skill } from "../../schema/manifest.ts";
import { pathFrom } from "../base/disk-paths.ts";
import { isShallow, resolveCommit } from "../git/local.ts";
import type { LoadedTree } from "../read/load-tree.ts";
import { findCheckout } from "../tree/checkout.ts";
import { findAllStates } from "./find-releases.ts";
import { Timeline } from "./timeline.ts";

/**
 * The skills of a catalog on disk, with every committed state among their releases, whatever `history` publishes.
 * That is all that a withdrawal could mean. Undefined for a shallow clone, which cannot tell.
 */
export async function withAllStates(root: string, skills: Skill[], { config, rules, policy }: LoadedTree) {
  const repository = findCheckout(root);
  const commit = repository && (await resolveCommit(repository, "HEAD"));
  if (!commit) return skills;
  if (await isShallow(repository)) return undefined;
  const git = { repository, commit, folder: pathFrom(repository, root) };
  return findAllStates(skills, { timeline: await Timeline.read(git), config, rules, checks: { policy, rules: [] } });
}
