import { atRelease } from "../../catalog/model/resolve.ts";
import type { Skill } from "../../schema/manifest.ts";

/** The present skill, then what it was at each past release, newest first. */
export function releasesOf(present: Skill): Skill[] {
  return [present, ...(present.releases ?? []).map((release) => atRelease(present, release))];
}

export const labelOf = (release: Skill) => release.version ?? "current";
