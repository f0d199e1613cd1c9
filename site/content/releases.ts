import type { Skill } from "../../schema/manifest.ts";

export const labelOf = (release: Skill) => release.version ?? "current";
