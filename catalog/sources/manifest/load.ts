import type { Content } from "../../../schema/manifest.ts";
import { digestOf } from "../../base/digest.ts";
import { ContentError, UserError } from "../../base/errors.ts";
import { cleanPath } from "../../base/paths.ts";
import { cached, type Unkeyed, unkeyed } from "../../cache/cached.ts";
import { compact, expand } from "../compact.ts";
import type { OpenSource, SourceSpec } from "../source.ts";

export type ManifestFile = Content & { path?: string };
type ManifestBytes = { address: string; bytes(): Promise<Uint8Array> };

export function refuseRef({ ref }: SourceSpec, address: string): void {
  if (ref === undefined) return;
  throw new UserError(`${address} is a manifest, which has no refs; drop the ref, or name the git repository.`);
}

/** The manifest with this digest. It is checked once, and `bytes` is not called when that has been done. */
export async function loadManifest(
  address: string,
  { path = "" }: SourceSpec,
  digest: string,
  bytes: () => Promise<Uint8Array>,
): Promise<Pick<OpenSource, "manifest" | "revision">> {
  const folder = cleanPath(path);
  const manifest = expand(await cached(checkedManifest, { digest, folder, file: unkeyed({ address, bytes }) }));
  return { manifest, revision: folder ? digestOf(digest + folder) : digest };
}

async function checkedManifest({ folder, file }: { folder: string; file: Unkeyed<ManifestBytes> }) {
  const { checkManifest } = await import("./check.ts");
  return compact(checkManifest(await file.value.bytes(), file.value.address, folder));
}

export function mismatchError({ path = "A file" }: { path?: string }, address: string, problem: string): ContentError {
  return new ContentError(
    `${path} ${problem} at ${address}.`,
    "The catalog may be in the middle of a deploy: try again, then rebuild it.",
  );
}
