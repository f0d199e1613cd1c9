import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { basename, join } from "node:path";
import { lock } from "proper-lockfile";
import { errorCode, UserError } from "./errors.ts";
import { removeTree } from "./staging.ts";

/** How long a killed or suspended process keeps the others waiting. */
const STALE_MS = 5000;
const TWO_MINUTES_OF_TRIES = { retries: 600, factor: 1.5, minTimeout: 20, maxTimeout: 200, randomize: true };
const OWNER_PREFIX = ".owner-";

export interface Mutex {
  /** Call it before each write: while this process was suspended, another may have taken the mutex. */
  assertHeld(): void;
  /** Whoever takes the mutex next deletes this folder, so that a late rename out of it fails. */
  stagingFolder: string;
}

/** Runs `work` while no other process, and no other call, is at work in this folder. */
export async function withFolderMutex<Result>(
  folder: string,
  work: (mutex: Mutex) => Promise<Result>,
): Promise<Result> {
  const stagingFolder = join(folder, OWNER_PREFIX + randomUUID());
  let state: "waiting" | "held" | "lost" = "waiting";
  const isLost = () => state === "lost" || (state === "held" && !fs.existsSync(stagingFolder));
  const release = await lock(folder, {
    lockfilePath: join(folder, ".busy"),
    stale: STALE_MS,
    update: 1000,
    retries: TWO_MINUTES_OF_TRIES,
    onCompromised: () => {
      state = "lost";
    },
    // The library would release a mutex that has become another run's.
    fs: {
      ...fs,
      rmdir: (path: string, done: fs.NoParamCallback) => (isLost() ? done(null) : fs.rmdir(path, done)),
      rmdirSync: (path: string) => isLost() || fs.rmdirSync(path),
    },
  }).catch((error: unknown) => {
    if (errorCode(error) !== "ELOCKED") throw error;
    throw new UserError(`Another install is still at work in ${folder}.`, "Try again when it has finished.");
  });
  function assertHeld(): void {
    if (isLost()) throw new UserError("Another install took over while this one was paused.", "Run this one again.");
  }
  try {
    fs.mkdirSync(stagingFolder);
    state = "held";
    const others = fs.readdirSync(folder).filter((name) => name.startsWith(OWNER_PREFIX));
    for (const name of others) if (name !== basename(stagingFolder)) removeTree(join(folder, name));
    return await work({ assertHeld, stagingFolder });
  } finally {
    await release().catch(() => {});
    removeTree(stagingFolder);
  }
}
