import { groupBy } from "../../catalog/base/collections.ts";
import { skillPath, splitSkillPath } from "../paths.ts";
import type { Page } from "../render/page.ts";
import type { Site } from "../site.ts";

export interface MovedView {
  formerId: string;
  id: string;
  path: string;
}

/** Under each former id of a skill, a redirect to each of its pages: its files and versions too. */
export function* redirectsTo(pages: Iterable<Page>, { manifest }: Site): Iterable<Page<MovedView>> {
  const renamed = groupBy([...manifest.skills, ...manifest.unavailable], ({ id }) => id);
  for (const { path } of pages) {
    const { id = "", rest = "" } = splitSkillPath(path) ?? {};
    for (const formerId of renamed.get(id)?.flatMap(({ formerIds = [] }) => formerIds) ?? []) {
      yield { path: skillPath(formerId) + rest, template: "moved", view: () => ({ formerId, id, path }) };
    }
  }
}
