// An agent gives its variables to the servers of every project. So once `connect` has used SKILLQUAY_SOURCE_TOKEN for
// one origin, that is recorded, and a project that names another catalog does not get the token.
import { mkdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import envPaths from "env-paths";
import { shortHash } from "../../base/digest.ts";
import { attempt } from "../../base/errors.ts";
import { saveFile } from "../../base/staging.ts";

/** The name is too short to give away even a weak token. */
const recordOf = (token: string) =>
  join(envPaths("skillquay", { suffix: "" }).data, "token-origins", shortHash(token).slice(0, 8));

export const recordedOriginOf = (token: string) => attempt(() => readFileSync(recordOf(token), "utf8"));

export function recordOrigin(token: string, origin: string): void {
  mkdirSync(dirname(recordOf(token)), { recursive: true, mode: 0o700 });
  saveFile(recordOf(token), origin);
}

export function forgetOrigin(token: string): void {
  rmSync(recordOf(token), { force: true });
  attempt(() => rmdirSync(dirname(recordOf(token))));
}
