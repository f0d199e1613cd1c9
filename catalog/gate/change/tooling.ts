// The files that decide which Skillquay runs, and how. They lie outside every skill, and may lie above the catalog.
import { posix } from "node:path";
import type { Config } from "../../../schema/config.ts";
import { baseName, cleanPath } from "../../base/paths.ts";
import { records, runGit } from "../../git/index.ts";
import { withoutSecrets } from "../../model/secret-patterns.ts";
import type { Base } from "./base.ts";
import type { SettingChange } from "./settings.ts";

const PACKED_COPY = /^skillquay.*\.tgz$/;
const WORKFLOWS = [".github/workflows", ".github/actions", ".gitlab-ci.yml", ".gitlab"];

/** No diff shows what is in a packed copy, and a workflow can switch the gate off. */
export async function changedTooling({ tip, commit }: Base, configs: readonly Config[]): Promise<SettingChange[]> {
  const git = async (...words: string[]) => records(await runGit(tip.repository, ["--no-optional-locks", ...words]));
  const [changed, untracked] = await Promise.all([
    git("diff", "--name-only", "-z", "--no-renames", commit, "--", "*.tgz", ...WORKFLOWS),
    git("ls-files", "-z", "--others", "--exclude-standard", "--", "*.tgz"),
  ]);
  const packages = configs.flatMap((config) => (config.package ? cleanPath(config.package) : []));
  const changes: SettingChange[] = [];
  for (const path of [...changed, ...untracked]) {
    const add = (what: string) =>
      changes.push({
        what,
        detail: withoutSecrets(path),
        file: posix.relative(`/${tip.folder}`, `/${withoutSecrets(path)}`),
      });
    if (path.endsWith(".tgz")) {
      if (PACKED_COPY.test(baseName(path)) || packages.includes(path)) add("Changed copy of Skillquay, which CI runs");
    } else {
      const wholeFile = await git(
        "diff",
        "--no-ext-diff",
        "--text",
        "--unified=100000",
        commit,
        "--",
        `:(literal)${path}`,
      );
      if (/skillquay/i.test(wholeFile.join())) add("Changed workflow that runs Skillquay");
    }
  }
  return changes;
}
