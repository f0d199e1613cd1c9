// The changes that `init` and `new` make to files, each with a report of what happened.
import { existsSync, lstatSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { errorCode, UserError } from "../base/errors.ts";
import { makeFolders, replaceFile, saveFile } from "../base/staging.ts";
import { runGit } from "../git/index.ts";
import { namesIn } from "../tree/index.ts";

export interface Step {
  path: string;
  outcome: "created" | "updated" | "removed" | "kept" | "skipped";
  /** What the user would not guess from the outcome. */
  advice?: string;
}

/** What is there already is left as it is. A failure leaves no part of the file behind. */
export function create(path: string, content: string | Uint8Array): Step {
  if (lstatSync(path, { throwIfNoEntry: false })) return { path, outcome: "kept" };
  const removeIfEmpty = makeFolders(dirname(path));
  try {
    replaceFile(path, content, { flush: true });
    return { path, outcome: "created" };
  } catch (error) {
    removeIfEmpty();
    const hint = "Check permissions and free space, and run this again.";
    throw new UserError(`${path} cannot be written (${errorCode(error)}).`, hint, { cause: error });
  }
}

export function kept(folder: string, isWanted: (name: string) => boolean): Step | undefined {
  const name = namesIn(folder).find(isWanted);
  return name ? { path: join(folder, name), outcome: "kept" } : undefined;
}

/** As Latin-1, which keeps every byte as it is. Empty where there is no file. */
export function textAt(path: string): string {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "latin1") : "";
}

export const decodedTextAt = (path: string) => Buffer.from(textAt(path), "latin1").toString();

export function edit(path: string, change: (text: string) => string): Step {
  const before = textAt(path);
  const after = change(before);
  if (after === before) return { path, outcome: "kept" };
  saveFile(path, Buffer.from(after, "latin1"));
  return { path, outcome: "updated" };
}

export function addLine(path: string, line: string): Step {
  if (!existsSync(path)) return create(path, `${line}\n`);
  return edit(path, (text) => {
    const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
    return text + (text === "" || text.endsWith("\n") ? "" : lineEnd) + line + lineEnd;
  });
}

export async function isIgnored(folder: string, path: string): Promise<boolean> {
  return (await runGit(folder, ["check-ignore", path])) !== "";
}
