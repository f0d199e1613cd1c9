// Apart from the manifest's schema, so that reading a checked manifest does not load zod.
import type { Content, Manifest } from "./manifest.ts";

export const FILES_URL = "files/";

/** Where a build keeps a file, relative to its manifest. No browser runs either extension. */
export function contentUrl(manifest: Pick<Manifest, "filesUrl">, content: Content, extension: "bin" | "zip" = "bin") {
  return `${manifest.filesUrl}${content.digest.slice("sha256:".length)}.${extension}`;
}
