// The changes that init makes to files, each with a report of what happened.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { saveFile } from "../base/staging.ts";
import { runGit } from "../git/index.ts";
import { createFile } from "./workspace.ts";

export interface Step {
  path: string;
  outcome: "created" | "updated" | "removed" | "kept" | "skipped";
  /** What the user would not guess from the outcome. */
  advice?: string;
}

export function create(path: string, content: string | Uint8Array): Step {
  return { path, outcome: createFile(path, content) ? "created" : "kept" };
}

export function kept(folder: string, isWanted: (name: string) => boolean): Step | undefined {
  const name = namesIn(folder).find(isWanted);
  return name ? { path: join(folder, name), outcome: "kept" } : undefined;
}

export function namesIn(folder: string): string[] {
  return statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
}

/** As Latin-1, which keeps every byte as it is. Empty where there is no file. */
export function textAt(path: string): string {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "latin1") : "";
}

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
