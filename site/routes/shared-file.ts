import { pathFromSkill } from "../../catalog/model/shared-files.ts";
import type { SharedPage } from "../content/shared-files.ts";
import type { Page } from "../render/page.ts";
import type { Site } from "../site.ts";
import { type FileView, fileView } from "./file.ts";

export type SharedFileView = FileView & Pick<SharedPage, "usedBy">;

export function sharedFileRoute(site: Site): Page<SharedFileView>[] {
  return site.sharedPages.all.map(({ path, file, present, release, usedBy }) => ({
    path,
    template: "shared-file",
    isSelfContained: true,
    async view(root) {
      const fromSkill = { ...file, path: pathFromSkill(release, file.path) };
      return { ...(await fileView(site, root, { present, release, file: fromSkill })), file, usedBy };
    },
  }));
}
