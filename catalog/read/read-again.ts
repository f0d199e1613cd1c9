import type { Content, SkillFile } from "../../schema/manifest.ts";
import { ContentError, describeError } from "../base/errors.ts";
import type { WithBytes } from "../model/catalog.ts";
import { readLocations } from "../tree/read-files.ts";
import type { FileLocation } from "../tree/tree.ts";

export type FileReader = (files: readonly SkillFile[]) => Promise<WithBytes<SkillFile>[]>;

export function readerOf(locators: Map<string, FileLocation>): FileReader {
  return async (files) =>
    (await readAgain(locators, files)).map((bytes, at) => ({ ...(files[at] as SkillFile), bytes }));
}

/** A reading keeps no bytes, only where each digest's are. */
export async function readAgain(locators: Map<string, FileLocation>, files: readonly (Content & { path?: string })[]) {
  const gone = (reason: unknown, path = "A file") =>
    new ContentError(`${path} can no longer be read (${describeError(reason)}).`, "The source has changed: try again.");
  const wanted = files.map(({ digest, path }) => {
    const locator = locators.get(digest);
    if (!locator) throw gone("it is not in this catalog", path);
    return locator;
  });
  const contents = await readLocations(wanted).catch((error: unknown) => {
    throw gone(error);
  });
  return contents.map((content, index) => {
    if (content instanceof Error) throw gone(content, files[index]?.path);
    return content;
  });
}
