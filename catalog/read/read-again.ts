import type { SkillFile } from "../../schema/manifest.ts";
import { UserError } from "../base/errors.ts";
import type { WithBytes } from "../model/catalog.ts";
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
