import { isSettled } from "../tree/stamp.ts";
import type { Candidate } from "./discover/in-folders.ts";
import { type CandidateFiles, readCandidates } from "./open-skill.ts";

export interface LazyCandidate {
  candidate: Candidate;
  /** Differs whenever one of its files does. Undefined if only reading them can tell. */
  stamps?: unknown[];
  read(): Promise<CandidateFiles>;
}

/** Files on disk are read when they are asked for. The rest are read ahead, since git is slow to ask for each. */
export async function* readLazily(candidates: Iterable<Candidate>): AsyncGenerator<LazyCandidate> {
  const all = Array.from(candidates, (candidate) => ({ candidate, stamps: stampsOf(candidate) }));
  const ahead = readCandidates(all.flatMap(({ candidate, stamps }) => (stamps ? [] : candidate)));
  for (const { candidate, stamps } of all) {
    let next = stamps ? undefined : ahead.next();
    async function read(): Promise<CandidateFiles> {
      next ??= readCandidates([candidate]).next();
      return (await next).value;
    }
    yield { candidate, stamps, read };
  }
}

function stampsOf({ files, refusal }: Candidate): unknown[] | undefined {
  if (refusal || !files.every(({ stamp }) => stamp && isSettled(stamp))) return undefined;
  return files.map(({ locator, size, stamp }) => [locator, size, stamp]);
}
