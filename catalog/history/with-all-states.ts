import type { Skill } from "../../schema/manifest.ts";
import { pathFrom } from "../base/disk-paths.ts";
import { resolveCommit } from "../git/local.ts";
import { RulePolicy } from "../model/rule-policy.ts";
import type { LoadedTree } from "../read/load-tree.ts";
import { findCheckout } from "../tree/checkout.ts";
import { findAllStates } from "./find-releases.ts";
import { isShallow } from "./published-range.ts";
import { Timeline } from "./timeline.ts";

/**
 * The skills of a catalog on disk, with every committed state among their releases, whatever `history` publishes.
 * That is all that a withdrawal could mean. Undefined for a shallow clone, which cannot tell.
 */
export async function withAllStates(
  root: string,
  skills: Skill[],
  { config, rules }: LoadedTree,
): Promise<Skill[] | undefined> {
  const repository = findCheckout(root);
  const commit = repository && skills.length > 0 && (await resolveCommit(repository, "HEAD"));
  if (!commit) return skills;
  if (await isShallow(repository)) return undefined;
  const git = { repository, commit, folder: pathFrom(repository, root) };
  const checks = { policy: new RulePolicy(config), rules: [] };
  const states = await findAllStates(skills, { timeline: await Timeline.read(git), config, rules, checks });
  return skills.map((skill) => ({
    ...skill,
    releases: states.get(skill),
  }));
}
