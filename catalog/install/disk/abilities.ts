import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { SkillFile } from "../../../schema/manifest.ts";
import type { WithBytes } from "../../model/catalog.ts";
import { isSkillFile } from "../../model/markers.ts";
import { readCopy } from "./installed-copy.ts";

/** Lines that say what a release can do, less what the copy in the first of `held` could do already. */
export async function newAbilities(files: readonly WithBytes<SkillFile>[], [held]: string[]): Promise<string[]> {
  const [{ capabilitiesOf }, { gainsBetween }, { describeGains }] = await Promise.all([
    import("../../lint/capabilities/index.ts"),
    import("../../lint/capabilities/kinds.ts"),
    import("../../lint/capabilities/describe.ts"),
  ]);
  const old = held === undefined ? [] : await filesIn(held);
  const [before, after] = [old, files].map((state) =>
    capabilitiesOf({ files: state, entry: state.find(({ path }) => isSkillFile(path))?.path }),
  );
  return describeGains(gainsBetween(before, after)).map((line) => (old.length > 0 ? `new ${line}` : line));
}

async function filesIn(folder: string): Promise<WithBytes<SkillFile>[]> {
  const files: WithBytes<SkillFile>[] = [];
  for (const file of (await readCopy(folder))?.files ?? []) {
    files.push({ ...file, bytes: await readFile(join(folder, file.path)) });
  }
  return files;
}
