import { parse } from "jsonc-parser";
import { limits } from "../../../schema/limits.ts";
import { isObject, type JsonObject } from "../../base/collections.ts";
import { attempt } from "../../base/errors.ts";
import { unixTextOf } from "../../base/text.ts";
import { readEach } from "../../tree/index.ts";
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
  const texts = new Map<string, string>();
  for await (const [{ path }, content] of readEach(files.filter(({ size }) => size <= limits.configBytes))) {
    if (content instanceof Uint8Array) texts.set(path, unixTextOf(content));
  }
  // Parsing throws if the text is nested too deeply for the stack.
  const dataIn = (text = "") => objectIn(attempt(() => parse(text, [], { allowTrailingComma: true })));
  return files.map(({ path }) => ({ path, text: texts.get(path), data: dataIn(texts.get(path)) }));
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
