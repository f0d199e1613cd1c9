import { readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { contentUrl } from "../../../schema/content-url.ts";
import { formatBytes, limits } from "../../../schema/limits.ts";
import { MANIFEST_FILE } from "../../../schema/names.ts";
import { digestOf } from "../../base/digest.ts";
import { UserError } from "../../base/errors.ts";
import type { OpenKind } from "../source.ts";
import { loadManifest, type ManifestFile, mismatchError, refuseRef } from "./load.ts";

/** A built catalog on this machine, named by its manifest or its folder. It is read in place. */
export const open: OpenKind = async (spec) => {
  const named = /^file:/i.test(spec.location) ? fileURLToPath(spec.location) : resolve(spec.location);
  const file = statSync(named, { throwIfNoEntry: false })?.isDirectory() ? join(named, MANIFEST_FILE) : named;
  refuseRef(spec, file);
  const size = sizeOf(file);
  if (size === undefined) throw new UserError(`There is no file ${file}; name a manifest that skillquay build wrote.`);
  if (size > limits.manifestBytes) {
    throw new UserError(`${file} is past the limit of ${formatBytes(limits.manifestBytes)} for a manifest.`);
  }
  const bytes = readFileSync(file);
  const { manifest, revision } = await loadManifest(file, spec, digestOf(bytes), async () => bytes);

  function read(content: ManifestFile): Uint8Array {
    const path = join(dirname(file), contentUrl(manifest, content));
    const found = sizeOf(path);
    if (found === content.size) return readFileSync(path);
    throw mismatchError(content, path, found === undefined ? "is missing" : "does not match its digest");
  }
  return { manifest, revision, read: async (files) => files.map(read) };
};

function sizeOf(path: string): number | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? stats.size : undefined;
}
