import { existsSync } from "node:fs";
import { join } from "node:path";
import { isConfigFile } from "../../schema/names.ts";
import { upwardsFrom } from "../base/disk-paths.ts";
import { describeError, UserError } from "../base/errors.ts";
import { ancestorsOf, baseName } from "../base/paths.ts";
import { records, runGit, sizesOfObjects } from "../git/index.ts";
import type { TreeFile } from "./tree.ts";

/** What git knows about the files below a folder of a checkout. Paths are relative to it, with accents composed. */
export interface CheckoutIndex {
  ignored: Set<string>;
  /** The git mode of each tracked path. */
  modes: Map<string, string>;
  lfs: Set<string>;
  /** The name of each tracked file and folder, by its path in lower case. Empty on Linux, where a name has one spelling. */
  names: Map<string, string>;
  /** Those in the folder or above it that a sparse checkout has left off the disk. */
  absentConfigs: TreeFile[];
}

/** The top of the checkout that holds a folder, if any does. */
export function findCheckout(folder: string): string | undefined {
  return [...upwardsFrom(folder)].find((above) => existsSync(join(above, ".git")));
}

/** A folder and those above it, as far as the top of its checkout if it is in one. */
export function upwardsInCheckout(folder: string): string[] {
  const top = findCheckout(folder) ?? "";
  return [...upwardsFrom(folder)].filter((above) => above.length >= top.length);
}

/** Undefined when the folder is itself ignored: whoever names such a folder wants it read as a plain one. */
export async function readCheckoutIndex(folder: string): Promise<CheckoutIndex | undefined> {
  const list = async (...args: string[]) => records(await runGit(folder, ["ls-files", "-z", ...args]));
  const [self, ignored, staged, lfs] = await Promise.allSettled([
    existsSync(join(folder, ".git")) ? "" : runGit(folder, ["check-ignore", "."]),
    list("--others", "--ignored", "--exclude-standard", "--directory"),
    list("-t", "--stage", "--", ".", ":(top,glob,icase)**/skillquay.y*ml"),
    list("--", ":(attr:filter=lfs)"),
  ]);
  const entries = orRefuse(staged, folder).map((record) => {
    const tab = record.indexOf("\t");
    const [tag, mode = "", oid = ""] = record.slice(0, tab).split(" ");
    return { path: record.slice(tab + 1), mode, oid, isSkipped: tag === "S" };
  });
  const tracked = entries.filter(({ path }) => !path.startsWith("../"));
  if (orRefuse(self, folder) !== "" && tracked.length === 0) return undefined;

  const isAbsentConfig = (path: string) =>
    isConfigFile(baseName(path)) && !/^\.\.\/.*[^.]\//.test(path) && !existsSync(join(folder, path));
  const absent = entries.filter(({ path, isSkipped }) => isSkipped && isAbsentConfig(path));
  const oids = absent.map(({ oid }) => oid);
  const sizes = await sizesOfObjects(folder, oids);
  const spelled = process.platform === "linux" ? [] : tracked.flatMap(({ path }) => [path, ...ancestorsOf(path)]);
  return {
    ignored: new Set(orRefuse(ignored, folder).map((path) => path.replace(/\/$/, "").normalize())),
    modes: new Map(tracked.map(({ path, mode }) => [path.normalize(), mode])),
    lfs: new Set(orRefuse(lfs, folder).map((path) => path.normalize())),
    names: new Map(spelled.map((path) => [path.normalize().toLowerCase(), baseName(path)])),
    absentConfigs: absent.map(({ path, oid }, at) => ({
      path,
      size: sizes[at] || 0,
      executable: false,
      locator: { repository: folder, oid },
    })),
  };
}

/** `XY path` for each path in a folder that is changed, new or ignored (`!!`). Paths start at the top of the checkout. */
export async function statusOf(folder: string): Promise<string[]> {
  const status = [
    "--no-optional-locks",
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--ignored=matching",
    // With status.showUntrackedFiles=no, git would refuse to list what is ignored.
    "--untracked-files=normal",
    // In a submodule, git would follow the config of that one.
    "--ignore-submodules=dirty",
    "--",
    ".",
  ];
  return records(await runGit(folder, status));
}

/** Reading on without git would publish ignored files, so its failure is ours. */
function orRefuse<Value>(result: PromiseSettledResult<Value>, folder: string): Value {
  if (result.status === "fulfilled") return result.value;
  throw new UserError(
    `git cannot list the ignored files of ${folder}: ${describeError(result.reason).trim().split("\n")[0]}`,
    "Run git status there, and mend what it reports.",
  );
}
