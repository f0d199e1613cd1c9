import { limits } from "../../schema/limits.ts";
import type { SkillFile } from "../../schema/manifest.ts";

/** Only published files are listed, so an excluded one is not found. */
export function evalsFileOf<File extends SkillFile>({ files }: { files: readonly File[] }): File | undefined {
  return (
    files.find(({ path }) => /^evals\/evals\.json$/i.test(path)) ??
    files.find(({ path }) => /^evals\.json$/i.test(path))
  );
}

/** The same, unless it is too large to be read for examples. */
export function examplesFileOf<File extends SkillFile>(skill: { files: readonly File[] }): File | undefined {
  const file = evalsFileOf(skill);
  return file && file.size <= limits.instructionsBytes ? file : undefined;
}
