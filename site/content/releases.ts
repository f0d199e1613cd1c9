import type { Skill } from "../../schema/manifest.ts";

export const labelOf = (release: Skill) => release.version ?? "current";

/** What a user would type to get a release. */
export const referenceOf = (present: Skill, release: Skill) =>
  release === present ? present.id : `${present.id}@${release.version}`;

/** The present release at its lasting address is a copy, and is not past. */
export const isPast = (present: Skill, release: Skill) => release.version !== present.version;

/** The present release once more, for the addresses that it will keep when it is a past one. */
export const lastingCopyOf = (present: Skill): Skill[] => (present.version === undefined ? [] : [{ ...present }]);
