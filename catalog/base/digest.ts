import { hash } from "node:crypto";
import type { Content, SkillFile } from "../../schema/manifest.ts";
import { compareText } from "./text.ts";

export function digestOf(data: Uint8Array | string): string {
  return `sha256:${hash("sha256", data)}`;
}

export function contentOf(bytes: Uint8Array): Content {
  return { digest: digestOf(bytes), size: bytes.length };
}

export function hexOf(digest: string): string {
  return digest.slice("sha256:".length);
}

/** Enough of a digest to name a file after. */
export function shortHash(text: string): string {
  return hexOf(digestOf(text)).slice(0, 24);
}

/** A skill's identity: the digest of a line `<hex> <644|755> <path>\0` for each file, in order of path. */
export function digestOfFiles(files: readonly SkillFile[]): string {
  const lines = files
    .toSorted((a, b) => compareText(a.path, b.path))
    .map((file) => `${hexOf(file.digest)} ${file.executable ? "755" : "644"} ${file.path}\0`);
  return digestOf(lines.join(""));
}
