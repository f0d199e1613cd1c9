import { existsSync, realpathSync } from "node:fs";
import type { Skill } from "../../schema/manifest.ts";
import { nameOf } from "../../schema/names.ts";
import { didYouMean } from "../base/did-you-mean.ts";
import { pathFrom } from "../base/disk-paths.ts";
import { UserError } from "../base/errors.ts";
import { cleanPath, joinPath } from "../base/paths.ts";
import { baseOf, fails, type Report, runGate } from "../gate/index.ts";
import { gitSetting } from "../git/index.ts";
import { explainUnavailable } from "../model/resolve.ts";
import { findCheckout, listCommit } from "../tree/index.ts";
import { AuthorGit, type AuthorGitOptions } from "./author-git.ts";
import { reviewUrl } from "./pull-request-url.ts";
import { type Destination, findDestination, statesOf } from "./submit-branch.ts";
import { editedSharedFiles, type LeftBehind, treeWithSkill } from "./submit-files.ts";
import type { Workspace } from "./workspace.ts";

export interface SubmitOptions extends AuthorGitOptions {
  remote: string;
  branch?: string;
  message?: string;
}

export interface Submission {
  id: string;
  branch: string;
  outcome: "refused" | "unchanged" | "opened" | "updated";
  /** What was not pushed: the files in its folder that are not published, and its shared files that were edited. */
  leftBehind: LeftBehind[];
  report?: Report;
  url?: string;
}

/** Pushes one skill for review. The commit is made aside, so HEAD, the index and the working tree stay as they are. */
export async function submitSkill(workspace: Workspace, name: string, options: SubmitOptions): Promise<Submission> {
  const { root, config } = workspace;
  const { remote } = options;
  const skill = skillNamed(workspace, name);
  const repository = findCheckout(root);
  if (!repository) throw new UserError(`${root} is not in a git checkout.`, "Run skillquay init there.");
  const address = await gitSetting(repository, `remote.${remote}.url`);
  if (!address) throw new UserError(`There is no remote "${remote}".`, `Add it: git remote add ${remote} URL`);

  const git = new AuthorGit(repository, options);
  const folder = pathFrom(repository, root);
  const { id } = skill;
  const path = joinPath(folder, skill.path);
  const destination = await findDestination(git, { remote, base: config.branch, branch: options.branch, id, path });
  const { branch, base, baseTip, openTip } = destination;
  const parent = openTip ?? baseTip;
  const urlAfter = (push?: string) =>
    reviewUrl(address, destination, push) ?? (config.repository && reviewUrl(config.repository, destination));

  const { tree, leftBehind } = await treeWithSkill(git, parent, workspace, skill);
  leftBehind.push(...(await editedSharedFiles(git, parent, workspace, skill)));
  const [upstream, local] = await statesOf(git, [parent, tree], path);
  const lastSeen = `refs/skillquay/submitted/${id.replaceAll("/", ".")}`;
  if (upstream === local) {
    await git.run(["update-ref", lastSeen, parent]);
    return { id, leftBehind, branch: openTip ? branch : base, outcome: "unchanged", url: openTip && urlAfter() };
  }
  await refuseToUndoOthers(git, { remote, ...destination }, path, lastSeen);

  // What is linted is what is pushed: a link to a file that stays behind is broken.
  const report = await runGate(
    { root, within: skill.path },
    await listCommit(repository, tree, folder),
    await baseOf(root, `${remote}/${base}`, parent, tree),
  );
  if (fails(report)) return { id, leftBehind, branch, outcome: "refused", report };

  const subject = [upstream ? "Update" : "Add", id, skill.version].filter(Boolean).join(" ");
  const commit = await commitTree(git, tree, parent, options.message || `${subject}\n\n${skill.description}`);
  const { stderr } = await git.run(["push", "--no-follow-tags", "--", remote, `${commit}:refs/heads/${branch}`]);
  await git.run(["update-ref", lastSeen, commit]);
  return { id, leftBehind, branch, outcome: openTip ? "updated" : "opened", report, url: urlAfter(stderr) };
}

/** By its id, or by the path of its folder or SKILL.md, which is what a shell completes. */
function skillNamed({ root, reading }: Workspace, name: string): Skill {
  const { skills, unreadable } = reading;
  const typedPath = existsSync(name) ? pathFrom(root, realpathSync.native(name)) : cleanPath(name);
  const byId = skills.filter(({ id }) => [id, nameOf(id)].includes(name));
  const found =
    byId.length > 0 ? byId : skills.filter(({ path, entry }) => [path, joinPath(path, entry)].includes(typedPath));
  const ids = found.map(({ id }) => id);
  if (ids.length > 1) throw new UserError(`Several skills are called ${name}.`, `Use a full id: ${ids.join(", ")}.`);
  if (found[0]) return found[0];
  const absent = unreadable.find(({ id }) => id === name);
  if (absent) throw new UserError(explainUnavailable(absent));
  const known = skills.map(({ id }) => id);
  throw new UserError(`This catalog has no skill "${name}".`, didYouMean(name, known) ?? "skillquay list names them.");
}

/** The local folder replaces the remote's, which is safe only if this checkout has seen the remote's. */
async function refuseToUndoOthers(
  git: AuthorGit,
  { remote, base, baseTip, branch, openTip }: Destination & { remote: string },
  path: string,
  lastSeen: string,
): Promise<void> {
  const parent = openTip ?? baseTip;
  const shared = await git.text(["merge-base", "HEAD", parent]).catch(() => "HEAD");
  const [upstream, atFork, ...seen] = await statesOf(git, [parent, shared, "HEAD", lastSeen], path);
  if (upstream === atFork || (upstream !== undefined && seen.includes(upstream))) return;
  const ref = `${remote}/${openTip ? branch : base}`;
  const news = upstream
    ? `has changes to ${path || "this skill"} that this checkout lacks`
    : `has moved or removed ${path}`;
  throw new UserError(
    `${ref} ${news}, and submitting would undo that.`,
    `Commit your work and merge ${ref}${openTip ? ", or give another --branch" : ""}.`,
  );
}

async function commitTree(git: AuthorGit, tree: string, parent: string, message: string): Promise<string> {
  const signs = await git.text(["config", "--type=bool", "--default=false", "commit.gpgSign"]);
  return git.text(["commit-tree", ...(signs === "true" ? ["-S"] : []), "-p", parent, tree], { input: `${message}\n` });
}
