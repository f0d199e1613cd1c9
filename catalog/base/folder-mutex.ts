import { join } from "node:path";
import { lock } from "proper-lockfile";
import { errorCode, UserError } from "./errors.ts";

/** How long a killed process keeps the others waiting. */
const STALE_MS = 5000;
const TWO_MINUTES_OF_TRIES = { retries: 600, factor: 1.5, minTimeout: 20, maxTimeout: 200, randomize: true };

/** Runs `work` while no other process, and no other call, is at work in this folder. */
export async function withFolderMutex<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  const release = await lock(folder, {
    lockfilePath: join(folder, ".busy"),
    stale: STALE_MS,
    update: 1000,
    retries: TWO_MINUTES_OF_TRIES,
    // The default ends the process, and would do so after every sleep of a laptop.
    onCompromised: () => {},
  }).catch((error: unknown) => {
    if (errorCode(error) !== "ELOCKED") throw error;
    throw new UserError(`Another install is still at work in ${folder}.`, "Try again when it has finished.");
  });
  try {
    return await work();
  } finally {
    await release().catch(() => {});
  }
}
