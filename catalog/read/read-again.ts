import type { Skill, SkillFile } from "../../schema/manifest.ts";
import { inBatches, totalSize } from "../base/collections.ts";
import { UserError } from "../base/errors.ts";
import type { WithBytes } from "../model/catalog.ts";
import { reachableFilesOf } from "../model/shared-files.ts";
import { readLocations } from "../tree/read-files.ts";
import type { FileLocation } from "../tree/tree.ts";
import type { ReadResult } from "./read-tree.ts";

export type FileReader = (files: readonly SkillFile[]) => Promise<WithBytes<SkillFile>[]>;

/** A reading keeps no bytes. This gets them again for any of its skills, withheld ones included. */
export function readerOf({ locators }: ReadResult): FileReader {
  return async (files) => {
    const contents = await readLocations(files.map(({ digest }) => locators.get(digest) as FileLocation));
    return files.map((file, index) => {
      const bytes = contents[index];
      if (bytes instanceof Uint8Array) return { ...file, bytes };
      throw new UserError(`${file.path} can no longer be read.`, "It changed while it was being checked: try again.");
    });
  };
}

/** Each skill with its own and shared files, a batch at a time. */
export async function* withFiles(skills: Skill[], read: FileReader): AsyncGenerator<[Skill, WithBytes<SkillFile>[]]> {
  for (const batch of inBatches(skills, (skill) => totalSize(reachableFilesOf(skill)))) {
    const unclaimed = await read(batch.flatMap(reachableFilesOf));
    for (const skill of batch) yield [skill, unclaimed.splice(0, reachableFilesOf(skill).length)];
  }
}
