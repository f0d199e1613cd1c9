import { existsSync } from "node:fs";
import { join } from "node:path";
import { upwardsFrom } from "../base/disk-paths.ts";
import { describeError, UserError } from "../base/errors.ts";
import { records, runGit } from "../git/local.ts";

/** What git knows about the files below a folder of a checkout. Paths are relative to that folder. */
export interface CheckoutIndex {
  ignored: Set<string>;
  /** The git mode of each tracked path. */
  modes: Map<string, string>;
  lfs: Set<string>;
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
    list("--stage"),
    list("--", ":(attr:filter=lfs)"),
  ]);
  const tracked = orRefuse(staged, folder);
  if (orRefuse(self, folder) !== "" && tracked.length === 0) return undefined;
  return {
    ignored: new Set(orRefuse(ignored, folder).map((path) => path.replace(/\/$/, ""))),
    modes: new Map(tracked.map((record) => [record.slice(record.indexOf("\t") + 1), record.slice(0, 6)])),
    lfs: new Set(orRefuse(lfs, folder)),
  };
}

/** Reading on without git would publish ignored files, so its failure is ours. */
function orRefuse<Value>(result: PromiseSettledResult<Value>, folder: string): Value {
  if (result.status === "fulfilled") return result.value;
  throw new UserError(
    `git cannot list the ignored files of ${folder}: ${describeError(result.reason).trim().split("\n")[0]}`,
    "Run git status there, and mend what it reports.",
  );
}
