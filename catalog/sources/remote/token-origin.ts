// An agent gives its variables to the servers of every project. So once `connect` has used SKILLQUAY_SOURCE_TOKEN for
// one origin, that is recorded, and a project that names another catalog does not get the token.
import { mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import envPaths from "env-paths";
import { shortHash } from "../../base/digest.ts";
import { attempt } from "../../base/errors.ts";
import { saveFile } from "../../base/staging.ts";

const recordsFolder = () => join(envPaths("skillquay", { suffix: "" }).data, "token-origins");
/** The name is too short to give away even a weak token. */
const recordOf = (token: string) => join(recordsFolder(), shortHash(token).slice(0, 8));
const allRecords = () => (attempt(() => readdirSync(recordsFolder())) ?? []).map((name) => join(recordsFolder(), name));
const originIn = (record: string) => attempt(() => readFileSync(record, "utf8"));

/** The origins that a token may be for. One with no record may have replaced any that has one. */
export function recordedOriginsOf(token: string): string[] {
  const own = originIn(recordOf(token));
  return own ? [own] : [...new Set(allRecords().flatMap((record) => originIn(record) ?? []))];
}

export function recordOrigin(token: string, origin: string): void {
  mkdirSync(recordsFolder(), { recursive: true, mode: 0o700 });
  saveFile(recordOf(token), origin);
}

export function forgetOrigin(origin: string): void {
  for (const record of allRecords()) if (originIn(record) === origin) rmSync(record, { force: true });
  attempt(() => rmdirSync(recordsFolder()));
}
