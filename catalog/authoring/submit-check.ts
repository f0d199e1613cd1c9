import type { Skill } from "../../schema/manifest.ts";
import { UserError } from "../base/errors.ts";
import { isWithin, joinPath } from "../base/paths.ts";
import { withAllStates } from "../history/with-all-states.ts";
import { hideReleases } from "../model/publishing/hide-releases.ts";
import { refersTo, skillRefOf } from "../model/publishing/withdrawals.ts";
import { discoverAll } from "../read/discover/index.ts";
import type { LoadedTree } from "../read/load-tree.ts";
import type { Workspace } from "./workspace.ts";

/**
 * Gives the reason why a path of the skill is not published under one set of rules: the checkout's or the remote's.
 * Refuses a skill that is hidden as a whole.
 */
export async function submitCheck(skill: Skill, workspace: Workspace, loaded: LoadedTree) {
  const { config, rules, published } = loaded;
  const isLocal = loaded === workspace;
  const worded = (reason: string) => (isLocal ? reason : `on the remote, ${reason}`).replace(/\.$/, "");
  const refuse = (reason: string) => new UserError(`${skill.id} was not submitted: ${worded(reason)}.`);
  const pathsOf = (files: readonly { path: string }[]) => files.map(({ path }) => joinPath(skill.path, path));

  const { skills, unavailable } = await afterWithdrawals(skill, workspace, loaded);
  // A past release that stands in for it has a date.
  const served = skills.find(({ id, date }) => id === skill.id && date === undefined);
  if (!served) throw refuse(`this release was withdrawn: ${unavailable.find(({ id }) => id === skill.id)?.reason}`);

  const { candidates } = await discoverAll(published, config.paths);
  const own = candidates.filter(({ archive, path }) => (archive ?? path) === skill.path);
  if (own.length === 0) throw refuse("its config leaves it out");
  if (own.some(({ hasHiddenFiles }) => hasHiddenFiles)) throw refuse("its archive holds files that are not published");
  const listed = pathsOf(own.flatMap(({ files }) => files));
  const withdrawn = new Set(pathsOf(skill.files.filter((file) => !served.files.includes(file))));

  function whyHidden(path: string): string | undefined {
    const hidden = rules.whyPathIsHidden(path);
    if (hidden || path === skill.path) return hidden?.reason;
    if (withdrawn.has(path)) return "it belongs to a withdrawn skill";
    if (listed.some((file) => isWithin(file, path))) return undefined;
    if (published.files.has(path)) return '"exclude" in skillquay.yaml covers a file in it';
    // A link whose target has yet to reach the remote is pushed, and lint reports it.
    return isLocal && published.links.has(path) ? "it is a link to something that is not published" : undefined;
  }
  return (path: string) => {
    const reason = whyHidden(path);
    return reason && worded(reason);
  };
}

async function afterWithdrawals(skill: Skill, { root, reading }: Workspace, loaded: LoadedTree) {
  const { withdrawals } = loaded.rules.settings;
  const named = reading.skills.filter((other) => withdrawals.some((each) => refersTo(each, skillRefOf(other))));
  const withPast = (await withAllStates(root, named, loaded)) ?? named;
  const skills = named.includes(skill) ? withPast : [skill, ...withPast];
  return hideReleases({ skills, unavailable: [] }, withdrawals);
}
