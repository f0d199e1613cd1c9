import type { Finding } from "../../schema/finding.ts";
import { joinPath, parentOf } from "../base/paths.ts";
import type { Layout } from "../model/disk-layout.ts";
import type { Rule } from "../read/lint-rules/rule.ts";
import type { OpenSkill } from "../read/open-skill.ts";
import { PublishedTree } from "../read/publishing/published-tree.ts";
import { checkReferences } from "../read/shared/check-references.ts";
import { locate } from "../read/shared/locate.ts";
import { recordOf } from "../read/skill-record.ts";
import { emptyTree } from "../tree/tree.ts";

export type LayoutPaths = Pick<Layout, "folder" | "pluginRoot"> & { files: readonly { path: string }[] };

/** Checks the paths that a skill names when its source is not at hand, against the files that come with it. */
export function deadReferencesOf(skill: OpenSkill, layout: LayoutPaths, rules: readonly Rule[]): Finding[] {
  const { folder, pluginRoot } = layout;
  const record = { ...recordOf(skill, [], "checked"), path: folder };
  const files = layout.files.map(({ path }) => ({ path, size: 0, executable: false, locator: { text: "" } }));
  const published = new PublishedTree({ ...emptyTree(), files });
  const sharedFolders = [...new Set(files.map(({ path }) => parentOf(path)))];
  return (record.naming ?? []).flatMap((naming) => {
    const file = joinPath(folder, naming.path);
    const around = { published, file, skillFolder: folder, pluginRoot, sharedFolders };
    const located = naming.references.flatMap((reference) =>
      locate(reference, around).map((destination) => ({ reference, destination })),
    );
    return checkReferences({ ...naming, path: file }, located, { skill: record, pluginRoot }, published, rules);
  });
}
