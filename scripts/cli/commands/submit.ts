import { Command } from "commander";
import { type Submission, type SubmitOptions, submitSkill } from "../../../catalog/authoring/submit.ts";
import { workspaceAround } from "../../../catalog/authoring/workspace.ts";
import { UserError } from "../../../catalog/base/errors.ts";
import { oneLine } from "../../../catalog/base/text.ts";
import { render } from "../../../catalog/gate/index.ts";
import { note, print, warn } from "../terminal.ts";

export const command = new Command("submit")
  .description("lint one skill, push it to a branch, and print the URL that opens the pull request")
  .argument("<name>", "the skill's id or folder")
  .option("--remote <name>", "the remote to push to", "origin")
  .option("--branch <name>", "the branch to push to (default: skill/<name>)")
  .option("-m, --message <text>", "the commit message")
  .action(async (name: string, flags: SubmitOptions) => {
    const workspace = await workspaceAround(".");
    for (const text of workspace.warnings) warn(text);
    const submission = await submitSkill(workspace, name, {
      ...flags,
      interactive: process.stdin.isTTY,
    });
    const { id, outcome, report, url, leftBehind } = submission;
    for (const { path, reason } of leftBehind) note(oneLine(`Left behind ${path}: ${reason}.`));
    for (const text of report?.notes ?? []) if (!workspace.warnings.includes(text)) warn(text);
    if (report) note(render(report));
    if (outcome === "refused") throw new UserError(`${id} was not submitted.`, "Fix its errors, and submit again.");
    print(describe(submission, flags.remote));
    if (url) print(url);
  });

function describe({ id, branch, outcome, url }: Submission, remote: string): string {
  if (outcome === "unchanged") return `Nothing to submit: ${branch} on ${remote} already has ${id} as it is here.`;
  if (outcome === "updated") return `Updated ${branch} on ${remote}, and with it any pull request from that branch.`;
  return `Pushed ${id} to ${branch} on ${remote}. Open a pull request${url ? ":" : " from that branch."}`;
}
