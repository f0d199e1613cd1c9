import { existsSync } from "node:fs";
import { join } from "node:path";
import { SCP_FORM } from "../../base/repository-url.ts";
import { gitSetting } from "../../git/index.ts";
import { github } from "./github.ts";
import { gitlab, MAIN_PIPELINE } from "./gitlab.ts";
import type { Host } from "./host.ts";

/** A company's own GitLab may have any name, and then its pipeline file tells. */
export async function hostOf(repository: string, configured: string | undefined): Promise<Host> {
  const remote = configured ?? (await gitSetting(repository, "remote.origin.url")) ?? "";
  const name = SCP_FORM.exec(remote)?.[1] ?? URL.parse(remote)?.hostname ?? "";
  if (/github/i.test(name)) return github;
  return /gitlab/i.test(name) || existsSync(join(repository, MAIN_PIPELINE)) ? gitlab : github;
}
