import type { Skill, Unavailable } from "../../schema/manifest.ts";
import { skillPath, versionPath } from "../paths.ts";
import type { Page } from "../render/page.ts";
import type { Site } from "../site.ts";

export const UNAVAILABLE_PATH = "unavailable/";

/** An address that once led to a skill leads on to its new one, or says why it has gone. */
export function* unavailableRoute({ manifest }: Site): Iterable<Page<Skill | Unavailable[]>> {
  for (const skill of manifest.skills) {
    for (const id of skill.formerIds ?? []) yield { path: skillPath(id), template: "moved", view: () => skill };
  }
  for (const entry of manifest.unavailable) {
    const { id, version } = entry;
    const path = version === undefined ? skillPath(id) : versionPath(id, version);
    yield { path, template: "unavailable", view: () => [entry] };
  }
  if (manifest.unavailable.length > 0) {
    yield { path: UNAVAILABLE_PATH, template: "unavailable", view: () => manifest.unavailable };
  }
}
