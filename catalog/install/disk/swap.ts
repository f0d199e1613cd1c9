import { randomUUID } from "node:crypto";
import { accessSync, constants, mkdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { LockedSkill } from "../../../schema/lock.ts";
import type { SkillFile } from "../../../schema/manifest.ts";
import { digestOf, hexOf } from "../../base/digest.ts";
import { relativePath } from "../../base/disk-paths.ts";
import type { Mutex } from "../../base/folder-mutex.ts";
import { isWithin, pathBelow } from "../../base/paths.ts";
import { STAGING_PREFIX } from "../../base/skipped-names.ts";
import { type Move, removeTree, swapPaths } from "../../base/staging.ts";
import type { WithBytes } from "../../model/catalog.ts";
import type { InstallState } from "../lock/install-state.ts";
import type { Target } from "../target.ts";
import { setAside } from "./edits.ts";
import { writeCopy } from "./installed-copy.ts";

/** What one skill is to be in one folder. */
export interface FolderRequest {
  id: string;
  formerId?: string;
  /** Its entries before and after, each only if it has the skill in this folder. */
  before?: LockedSkill;
  after?: LockedSkill;
  /** Its own and its shared files, by their paths from its own folder. */
  files?: readonly WithBytes<SkillFile>[];
  /** What becomes of the user's edits. The default is to refuse. */
  edits?: "discard" | "set aside";
}

/** What that takes. Every path starts at `home`, the folder of skills. */
export interface Change {
  home: string;
  remove: string[];
  /** Files and folders that are made of `files`, in place of whatever is there. */
  write: string[];
  files: readonly WithBytes<SkillFile>[];
  /** A line for each of the user's files that is lost. */
  losses: string[];
  /** The edited copy to keep elsewhere, or the part of it that is this skill's. */
  aside?: { folder: string; paths?: string[] };
  /** These keep the receipts, before and after. */
  prepare?(): void;
  finish(stagingFolder: () => string): void;
}

/** Writes every file aside, and only then renames: all the changes are made, or none. Says where edits were kept. */
export async function applyChanges(state: InstallState, changes: readonly Change[]): Promise<string[]> {
  const { mutex } = state;
  const notes = changes.flatMap(({ aside }) => (aside ? setAside(state, aside.folder, aside.paths) : []));
  if (!mutex) return notes;
  mutex.assertHeld();
  for (const change of changes) change.prepare?.();

  const [outgoing, incoming]: [Move[], Move[]] = [[], []];
  try {
    for (const { home, remove, write, files } of changes) {
      clearAtEnd(state, home);
      if (remove.length + write.length === 0) continue;
      const staging = stagingIn(state, mutex, home);
      const staged = () => join(staging, randomUUID());
      for (const path of new Set([...remove, ...write])) outgoing.push([join(home, path), staged()]);
      for (const path of write) {
        const folder = staged();
        incoming.push([folder, join(home, path)]);
        const inside = files.filter((file) => isWithin(file.path, path));
        writeCopy(
          folder,
          inside.map((file) => ({ ...file, path: pathBelow(file.path, path) })),
        );
      }
    }
    mutex.assertHeld();
    swapPaths(outgoing, incoming);
  } finally {
    for (const [, old] of outgoing) removeTree(old);
  }
  for (const change of changes) change.finish(() => stagingIn(state, mutex, change.home));
  return notes;
}

/** A folder from which files can be renamed into `home`. */
function stagingIn(state: InstallState, mutex: Mutex, home: string): string {
  mkdirSync(home, { recursive: true });
  clearAtEnd(state, home);
  // A run that has lost the mutex may still be writing to a folder of its own there.
  const staging = join(stagingFor(state.target, home), basename(mutex.stagingFolder));
  mkdirSync(staging, { recursive: true });
  return staging;
}

const clearAtEnd = ({ target, atEnd }: InstallState, home: string) => atEnd.set(home, () => clearStaging(target, home));

/** Removes what a killed or suspended run left. */
export function clearStaging(target: Target, skillsFolder: string): void {
  removeTree(stagingFor(target, skillsFolder));
}

/**
 * Beside the folder that agents scan, since some scan it to any depth; inside it only when no rename could cross.
 * Named after the lock, so that the next run finds it and a run for another lock does not.
 */
function stagingFor({ lockFile }: Target, skillsFolder: string): string {
  const name =
    STAGING_PREFIX + hexOf(digestOf(relativePath(skillsFolder, lockFile) + basename(skillsFolder))).slice(0, 12);
  return join(canRenameFromParent(skillsFolder) ? dirname(skillsFolder) : skillsFolder, name);
}

function canRenameFromParent(folder: string): boolean {
  try {
    accessSync(dirname(folder), constants.W_OK);
    return statSync(folder).dev === statSync(dirname(folder)).dev;
  } catch {
    return false;
  }
}
