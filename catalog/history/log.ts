import { posix } from "node:path";
import { ancestorsOf, joinPath, pathBelow } from "../base/paths.ts";
import { type GitLocation, records, runGit } from "../git/index.ts";

export interface LoggedCommit {
  hash: string;
  date: string;
  firstParent: string | undefined;
  /** Paths are relative to the source. A deleted file has no `oid`. */
  changes: { path: string; mode: string; oid: string | undefined }[];
}

// Spelled out, since the user's own git settings could change each of them.
const RAW_LOG = ["--raw", "-z", "--root", "--no-abbrev", "--no-renames", "--no-relative", "--no-show-signature"];

/** The first-parent commits that change the source's folder or a config above it, oldest first, from one git process. */
export async function readLog({ repository, commit, folder }: GitLocation): Promise<LoggedCommit[]> {
  const prefix = folder && `${folder}/`;
  const outerConfigs = [...ancestorsOf(folder)].flatMap((above) =>
    ["skillquay.yaml", "skillquay.yml"].map((name) => `:(top,literal,icase)${joinPath(above, name)}`),
  );
  const pathspec = prefix ? [`:(top,literal)${prefix}`, ...outerConfigs] : [];
  const args = ["log", "--first-parent", "--diff-merges=first-parent", ...RAW_LOG, "--format=%H %ct %P", commit];
  const fields = records(await runGit(repository, [...args, "--", ...pathspec])).values();

  const commits: LoggedCommit[] = [];
  for (const field of fields) {
    const words = field.trimStart().split(" ");
    if (words[0]?.startsWith(":")) {
      const [, mode = "", , oid, status] = words;
      const inRepository = fields.next().value as string;
      const path = inRepository.startsWith(prefix)
        ? pathBelow(inRepository, folder)
        : posix.relative(`/${folder}`, `/${inRepository}`);
      commits.at(-1)?.changes.push({ path, mode, oid: status === "D" ? undefined : oid });
    } else {
      const [hash = "", seconds = "0", firstParent] = words;
      commits.push({ hash, date: isoDate(seconds), firstParent, changes: [] });
    }
  }
  return commits.reverse();
}

export function isoDate(unixSeconds: string): string {
  return new Date(Number(unixSeconds) * 1000).toISOString().replace(".000", "");
}
