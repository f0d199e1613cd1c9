import { baseName } from "../../catalog/base/paths.ts";
import { isText, unixTextOf } from "../../catalog/base/text.ts";
import { releasesOf } from "../../catalog/model/resolve.ts";
import { splitDocument } from "../../catalog/read/frontmatter/delimiters.ts";
import type { Skill, SkillFile } from "../../schema/manifest.ts";
import { isMarkdown } from "../../schema/names.ts";
import { imageSource } from "../content/images.ts";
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

interface Subject {
  present: Skill;
  release: Skill;
  file: SkillFile;
}

/** A file with no `image`, `document` or `code` can only be downloaded. */
export interface FileView extends Subject {
  image?: string;
  document?: Rendered;
  code?: { html: string; lineCount: number };
}

const MAX_SHOWN = 1024 * 1024;

export function* fileRoute(site: Site): Iterable<Page<FileView>> {
  for (const present of site.catalog.skills) {
    for (const release of releasesOf(present)) {
      for (const file of release.files.filter(({ path }) => path !== release.entry)) {
        const view = (root: string) => fileView(site, root, { present, release, file });
        yield { path: filePath(present, release, file), template: "file", isSelfContained: true, view };
      }
    }
  }
}

export async function fileView(site: Site, root: string, subject: Subject): Promise<FileView> {
  const { file } = subject;
  const bytes = file.size <= MAX_SHOWN ? await site.catalog.readFile(file) : undefined;
  const view = { ...subject, image: imageSource(file, root, bytes) };
  if (!bytes || !isText(bytes)) return view;

  const text = unixTextOf(bytes);
  if (isMarkdown(file.path)) {
    const targets = await targetsOf(site, root, { ...subject, path: file.path, text });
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
