import type { Skill } from "../../schema/manifest.ts";
import { LIST_INDEXES, type List, type ListIndex } from "../content/lists.ts";
import { pagedPath } from "../paths.ts";
import type { Page } from "../render/page.ts";
import type { Site } from "../site.ts";

export interface ListView {
  list: List;
  skills: Skill[];
  number: number;
  pageCount: number;
}

const PAGE_SIZE = 50;

export function* listRoute({ lists }: Site): Iterable<Page<ListView | ListIndex>> {
  for (const list of lists) {
    const pageCount = Math.max(1, Math.ceil(list.skills.length / PAGE_SIZE));
    for (let number = 1; number <= pageCount; number++) {
      const skills = list.skills.slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE);
      const view = () => ({ list, skills, number, pageCount });
      yield { path: pagedPath(list.path, number), template: "list", isListed: number === 1, view };
    }
  }
  for (const index of LIST_INDEXES)
    yield { path: index.path, template: "list-index", isListed: true, view: () => index };
}
