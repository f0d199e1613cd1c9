import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isLink } from "../../base/disk-paths.ts";
import { UserError } from "../../base/errors.ts";
import { type Mutex, withFolderMutex } from "../../base/folder-mutex.ts";
import { replaceFile } from "../../base/staging.ts";
import { Receipts } from "../disk/receipts.ts";
import { stateFolderOf, type Target } from "../target.ts";
import { copyOf, formatLock, type Lock, readLock } from "./lock-file.ts";

export interface ChangeOptions {
  target: Target;
  /** Overwrite and remove folders that we did not install, or that were edited. */
  force?: boolean;
  dryRun?: boolean;
  /** See `Places`. */
  addsFolders?: boolean;
  onProgress?(stage: string, done: number, total: number): void;
}

/** What should be installed, and what was. */
export interface InstallState extends ChangeOptions, Pick<Lock, "skills" | "packs" | "catalogs"> {
  receipts: Receipts;
  /** What is done once for many skills, before the lock is saved. A step may add another. */
  atEnd: Map<string, () => void>;
  /** Absent in a dry run, which writes nothing. */
  mutex?: Mutex;
}

/** Lets `work` change the lock as it now stands, with every other run shut out, and then saves it. */
export async function withInstallState<Result>(options: ChangeOptions, work: (state: InstallState) => Promise<Result>) {
  const { lockFile } = options.target;
  const stateFolder = stateFolderOf(options.target);
  if (isLink(stateFolder))
    throw new UserError(`${stateFolder} is a link.`, "Remove it: Skillquay keeps a folder of its own there.");

  const run = async (mutex?: Mutex) => {
    const lock = readLock(lockFile);
    const before = copyOf(lock);
    const { skills, packs, catalogs } = lock;
    const state: InstallState = {
      ...options,
      skills,
      packs,
      catalogs,
      receipts: new Receipts(options.target),
      atEnd: new Map(),
      mutex,
    };
    const result = await work(state);
    if (!mutex) return result;
    mutex.assertHeld();
    for (const [key, step] of state.atEnd) {
      state.atEnd.delete(key);
      step();
    }
    if (!lock.isMerged && isDeepStrictEqual(lock, before)) return result;
    const text = formatLock(lock);
    if (lock.isMerged || skills.size !== before.skills.size || text !== formatLock(before)) save(mutex, lockFile, text);
    return result;
  };
  if (options.dryRun) return run();
  mkdirSync(stateFolder, { recursive: true });
  return withFolderMutex(stateFolder, (mutex) => {
    if (!existsSync(join(stateFolder, ".gitignore"))) save(mutex, join(stateFolder, ".gitignore"), "*\n");
    return run(mutex);
  });
}

/** By way of the state folder, so that a kill leaves nothing for git to notice. */
const save = ({ stagingFolder }: Mutex, file: string, text: string) =>
  replaceFile(file, text, { stagingFolder, flush: true });
