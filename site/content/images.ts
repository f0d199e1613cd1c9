import { contentUrl, FILES_URL } from "../../schema/content-url.ts";
import { limits } from "../../schema/limits.ts";
import type { SkillFile } from "../../schema/manifest.ts";

const BITMAP = /\.(png|jpe?g|gif|webp|avif|ico|bmp)$/i;

/** Whether a file is an SVG that is small enough to embed. */
export const isSvg = ({ path, size }: SkillFile) => /\.svg$/i.test(path) && size <= limits.svgBytes;

export const rawUrl = (file: SkillFile, root: string) => root + contentUrl({ filesUrl: FILES_URL }, file);

/**
 * An address for an `img` element. Browsers recognise a bitmap by its bytes. An SVG needs its type, and served under
 * that type it would be a page that can run scripts, so it is embedded, where it cannot.
 */
export function imageSource(file: SkillFile, root: string, bytes: Uint8Array | undefined): string | undefined {
  if (BITMAP.test(file.path)) return rawUrl(file, root);
  return isSvg(file) && bytes ? `data:image/svg+xml;base64,${Buffer.from(bytes).toString("base64")}` : undefined;
}
