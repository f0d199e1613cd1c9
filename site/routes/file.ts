import { baseName, joinPath } from "../../catalog/base/paths.ts";
import { isText, unixTextOf } from "../../catalog/base/text.ts";
import { releasesOf } from "../../catalog/model/resolve.ts";
import { splitDocument } from "../../catalog/read/frontmatter/delimiters.ts";
import type { SkillFile } from "../../schema/manifest.ts";
import { isMarkdown } from "../../schema/names.ts";
import { imageSource } from "../content/images.ts";
import type { SharedPage } from "../content/shared-files.ts";
import { cachedMarkdown } from "../markdown/cached.ts";
import { revealInvisible } from "../markdown/hidden-text.ts";
import { highlight } from "../markdown/highlight.ts";
import type { Rendered } from "../markdown/render.ts";
import { targetsOf } from "../markdown/targets.ts";
import { withinTimeLimit } from "../markdown/time-limit.ts";
import { filePath } from "../paths.ts";
import { escapeMarkup } from "../render/escape.ts";
import type { Page } from "../render/page.ts";
import type { Site } from "../site.ts";

/** Only a shared file has `usedBy`. Its path is from the top of the source, not from the skill's folder. */
type Subject = Pick<SharedPage, "present" | "release"> & { file: SkillFile; usedBy?: SharedPage["usedBy"] };

/** A file with no `image`, `document` or `code` can only be downloaded. */
export interface FileView extends Subject {
  image?: string;
  document?: Rendered;
  code?: { html: string; lineCount: number };
}

const MAX_SHOWN = 1024 * 1024;

export function* fileRoute(site: Site): Iterable<Page<FileView>> {
  const pageAt = (path: string, subject: Subject): Page<FileView> => ({
    path,
    template: "file",
    isSelfContained: true,
    view: (root) => fileView(site, root, subject),
  });
  for (const present of site.catalog.skills) {
    for (const release of releasesOf(present)) {
      for (const file of release.files.filter(({ path }) => path !== release.entry)) {
        yield pageAt(filePath(present, release, file), { present, release, file });
      }
    }
  }
  for (const [path, subject] of site.sharedPages.byPath) yield pageAt(path, subject);
}

async function fileView(site: Site, root: string, subject: Subject): Promise<FileView> {
  const { present, release, file, usedBy } = subject;
  const bytes = file.size <= MAX_SHOWN ? await site.catalog.readFile(file) : undefined;
  const view = { ...subject, image: imageSource(file, root, bytes) };
  if (!bytes || !isText(bytes)) return view;

  const text = unixTextOf(bytes);
  if (isMarkdown(file.path)) {
    const path = usedBy ? file.path : joinPath(release.path, file.path);
    const targets = await targetsOf(site, root, { present, release, path, text });
    return { ...view, document: await cachedMarkdown(site.cache, withFencedFrontmatter(text), targets) };
  }
  const extension = baseName(file.path).split(".").at(-1)?.toLowerCase() ?? "";
  const code = text.replace(/\n$/, "");
  const html = revealInvisible((await site.cache.get(highlighted, { code, extension })) ?? escapeMarkup(code));
  return { ...view, code: { html, lineCount: code.split("\n").length } };
}

function highlighted({ code, extension }: { code: string; extension: string }): string | undefined {
  return withinTimeLimit(() => highlight(code, extension));
}

/** Markdown would render frontmatter as a horizontal rule and a heading. */
function withFencedFrontmatter(text: string): string {
  const { block, body, flaw } = splitDocument(text);
  return block && !flaw ? `~~~~~~yaml\n${block.text}~~~~~~\n${body}` : text;
}
