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
  const search = ["grep", "-z", "--files-with-matches", "--ignore-case", "-e", "skillquay"];
  const [changed, untracked, ranIt, runsIt] = await Promise.all([
    git("diff", "--name-only", "-z", "--no-renames", commit, "--", "*.tgz", ...WORKFLOWS),
    git("ls-files", "-z", "--others", "--exclude-standard", "--", "*.tgz", ...WORKFLOWS),
    git(...search, commit, "--", ...WORKFLOWS),
    git(...search, "--untracked", "--", ...WORKFLOWS),
  ]);
  const packages = configs.flatMap((config) => (config.package ? cleanPath(config.package) : []));
  return [...changed, ...untracked].flatMap((path) => {
    const isCopy = PACKED_COPY.test(baseName(path)) || packages.includes(path);
    if (!isCopy && !runsIt.includes(path) && !ranIt.includes(`${commit}:${path}`)) return [];
    const what = isCopy ? "Changed copy of Skillquay, which CI runs" : "Changed workflow that runs Skillquay";
    const detail = withoutSecrets(path);
    return { what, detail, file: posix.relative(`/${tip.folder}`, `/${detail}`) };
  });
}
