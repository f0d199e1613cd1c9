import { type StructuredPatchHunk, structuredPatch } from "diff";
import { compareText, isText, unixTextOf } from "../../catalog/base/text.ts";
import type { Unkeyed } from "../../catalog/cache/cached.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import type { SkillFile } from "../../schema/manifest.ts";
import { withinTimeLimit } from "../markdown/time-limit.ts";
import { type DiffLine, markChangedWords } from "./word-diff.ts";

export interface FileChange {
  path: string;
  status: "added" | "removed" | "changed";
  hunks: DiffLine[][];
  /** What the hunks do not show. */
  note?: string;
}

export const TOO_LARGE = "The change is too large to show.";

const MAX_FILE = 512 * 1024;
const MAX_LINES_IN_ALL = 20_000;
const MAX_LINE_EDITS = 4000;

interface Releases extends Record<"older" | "newer", SkillFile[]> {
  catalog: Unkeyed<Catalog>;
  /** The newer one's instructions. */
  entry: string;
}

/** What differs between two releases of a skill, the instructions first. */
export async function changesBetween({ catalog, older, newer, entry }: Releases): Promise<FileChange[]> {
  const byPath = (files: SkillFile[]) => new Map(files.map((file) => [file.path, file]));
  const [before, after] = [byPath(older), byPath(newer)];
  const changes: FileChange[] = [];
  let linesLeft = MAX_LINES_IN_ALL;
  for (const path of new Set([entry, ...[...before.keys(), ...after.keys()].sort(compareText)])) {
    const [from, to] = [before.get(path), after.get(path)];
    if (from?.digest === to?.digest && from?.executable === to?.executable) continue;
    const shown = await compare(catalog.value, from, to, linesLeft);
    linesLeft -= shown.hunks.flat().length;
    const runBit = from && to && from.executable !== to.executable;
    const note = [runBit && (to.executable ? "Now executable." : "No longer executable."), shown.note];
    const status = !from ? "added" : to ? "changed" : "removed";
    changes.push({ path, status, hunks: shown.hunks, note: note.filter(Boolean).join(" ") });
  }
  return changes;
}

async function compare(
  catalog: Catalog,
  from: SkillFile | undefined,
  to: SkillFile | undefined,
  linesLeft: number,
): Promise<Pick<FileChange, "hunks" | "note">> {
  const tooLarge = { hunks: [], note: TOO_LARGE };
  if (from?.digest === to?.digest) return { hunks: [] };
  if (linesLeft <= 0 || Math.max(from?.size ?? 0, to?.size ?? 0) > MAX_FILE) return tooLarge;
  const contents = await Promise.all([from, to].map((file) => (file ? catalog.readFile(file) : new Uint8Array())));
  if (!contents.every(isText)) return { hunks: [], note: "A binary file." };

  const [before = "", after = ""] = contents.map((bytes) => unixTextOf(bytes));
  if (before === after)
    return { hunks: [], note: from && to ? "Only line ends or encoding differ." : "An empty file." };
  const options = { context: 3, maxEditLength: MAX_LINE_EDITS };
  const hunks = withinTimeLimit(() => structuredPatch("", "", before, after, "", "", options)?.hunks.map(linesOf));
  return hunks ? { hunks } : tooLarge;
}

function linesOf({ lines, oldStart, newStart }: StructuredPatchHunk): DiffLine[] {
  const result: DiffLine[] = [];
  let [oldNumber, newNumber] = [oldStart, newStart];
  /** Runs of changed lines with no unchanged line between them. */
  const blocks: DiffLine[][] = [[]];
  for (const line of lines.filter((line) => !line.startsWith("\\"))) {
    const kind = line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "same";
    const current: DiffLine = {
      kind,
      number: kind === "removed" ? oldNumber : newNumber,
      parts: [{ text: line.slice(1) }],
    };
    if (kind !== "added") oldNumber++;
    if (kind !== "removed") newNumber++;
    if (kind === "same") blocks.push([]);
    else blocks.at(-1)?.push(current);
    result.push(current);
  }
  for (const block of blocks) {
    const ofKind = (kind: DiffLine["kind"]) => block.filter((line) => line.kind === kind);
    markChangedWords(ofKind("removed"), ofKind("added"));
  }
  return result;
}
