import { parse } from "jsonc-parser";
import { limits } from "../../../schema/limits.ts";
import { isObject, type JsonObject } from "../../base/collections.ts";
import { unixTextOf } from "../../base/text.ts";
import { readLocations } from "../../tree/read-files.ts";
import type { PublishedTree } from "../publishing/published-tree.ts";

export interface JsonFile {
  path: string;
  /** Undefined if the file cannot be read, or is past the limit for a config. */
  text: string | undefined;
  /** As much as could be parsed. */
  data: JsonObject;
}

/** Those of these files that the tree publishes. Comments, stray commas and a missing end are forgiven. */
export async function readJsonFiles(published: PublishedTree, paths: Iterable<string>): Promise<JsonFile[]> {
  const files = [...paths].flatMap((path) => {
    const file = published.fileAt(path);
    return file ? { ...file, path } : [];
  });
  const small = files.filter(({ size }) => size <= limits.configBytes);
  const contents = await readLocations(small.map(({ locator }) => locator));
  const byPath = new Map(small.map(({ path }, index) => [path, contents[index]]));
  return files.map(({ path }) => {
    const content = byPath.get(path);
    const text = content instanceof Uint8Array ? unixTextOf(content) : undefined;
    return { path, text, data: objectIn(parseLeniently(text ?? "")) };
  });
}

function parseLeniently(text: string): unknown {
  try {
    return parse(text, [], { allowTrailingComma: true });
  } catch {
    // Nested too deeply for the stack.
    return undefined;
  }
}

export function objectIn(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function textIn(value: unknown): string | undefined {
  return (typeof value === "string" && value.trim()) || undefined;
}

/** Most fields take one value or a list of them. */
export function listIn(value: unknown): unknown[] {
  return value === undefined || value === null ? [] : [value].flat();
}
