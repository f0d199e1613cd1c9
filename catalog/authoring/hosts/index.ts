import { existsSync } from "node:fs";
import { join } from "node:path";
import { SCP_FORM } from "../../base/repository-url.ts";
import { runGit } from "../../git/index.ts";
import { textAt } from "../edits.ts";
import { github } from "./github.ts";
import { gitlab, MAIN_PIPELINE } from "./gitlab.ts";
import type { Host } from "./host.ts";

/** A company's own host may have any name, and then its CI files tell. */
export async function hostOf(repository: string, configured: string | undefined): Promise<Host> {
  const remote = configured ?? (await runGit(repository, ["ls-remote", "--get-url"]).catch(() => "")).trim();
  const name = SCP_FORM.exec(remote)?.[1] ?? URL.parse(remote)?.hostname ?? "";
  if (/github/i.test(name)) return github;
  if (/gitlab/i.test(name)) return gitlab;
  const isOnGithub = github.ciFiles(repository).some((path) => textAt(path).includes("SKILLQUAY_PACKAGE"));
  return !isOnGithub && existsSync(join(repository, MAIN_PIPELINE)) ? gitlab : github;
}
