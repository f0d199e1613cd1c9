import type { Skill } from "../../schema/manifest.ts";
import { describeError } from "../base/errors.ts";
import { cachedSources, checkedAt } from "../cache/last-good.ts";
import { openCatalog } from "./open-catalog.ts";
import { formatSpec } from "./parse-spec.ts";

export interface CachedSource {
  /** As it is typed on the command line. */
  source: string;
  checked: string;
  skills: readonly Skill[];
}

/** Every remote source that can be opened with no network. */
export async function openCachedSources(onWarning: (message: string) => void): Promise<CachedSource[]> {
  const opened: CachedSource[] = [];
  for (const lastGood of cachedSources()) {
    const { location, urlDigest, ref, path } = lastGood;
    const source = formatSpec(lastGood);
    try {
      const { skills } = await openCatalog([{ location, urlDigest, ref, path }], { offline: true });
      opened.push({ source, checked: checkedAt(lastGood), skills });
    } catch (error) {
      onWarning(`${source} is left out: ${describeError(error)}`);
    }
  }
  return opened;
}
