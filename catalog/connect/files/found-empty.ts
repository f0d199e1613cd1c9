// `--remove` deletes the keys, files and folders that it leaves empty, unless they were already there before `connect`.
// Nothing in the settings can tell the two apart, so each one that was found empty is recorded in a file of our own.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import envPaths from "env-paths";
import { digestOf, hexOf } from "../../base/digest.ts";

const recordOf = (name: string) =>
  join(envPaths("skillquay", { suffix: "" }).data, "found-empty", hexOf(digestOf(name)));

export const wasFoundEmpty = (name: string) => existsSync(recordOf(name));

export function recordFoundEmpty(name: string): void {
  mkdirSync(dirname(recordOf(name)), { recursive: true });
  writeFileSync(recordOf(name), "");
}

export function forgetFoundEmpty(name: string): void {
  rmSync(recordOf(name), { force: true });
}
