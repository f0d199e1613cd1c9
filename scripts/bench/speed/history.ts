import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { scratchFolder } from "./measure.ts";

const COMMITS = 5000;

/** A bare repository of these skills, in which every commit after the first releases a new version of one of them. */
export function repositoryWithHistory(skills: string): string {
  const paths = readdirSync(skills, { recursive: true, encoding: "utf8" }).filter(
    (path) => basename(path) === "SKILL.md",
  );
  const texts = paths.map((path) => readFileSync(join(skills, path), "utf8").replace(/^ *version:.*\n/gm, ""));
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const release = (index: number, minor: number) => {
    const text = `${texts[index]?.replace(/^---\r?\n/, `$&version: 1.${minor}.0\n`)}\nRevision ${minor}.\n`;
    return `M 100644 inline ${paths[index]}\n${data(text)}`;
  };
  const commits = Array.from({ length: COMMITS }, (_, number) => {
    const changes =
      number === 0 ? paths.map((_, index) => release(index, 0)) : [release(number % paths.length, number)];
    const committer = `committer Bench <bench@example.com> ${1_700_000_000 + number * 60} +0000`;
    return `commit refs/heads/main\n${committer}\n${data("Release")}${changes.join("")}`;
  });

  const cwd = scratchFolder();
  execFileSync("git", ["init", "--quiet", "--bare", "--initial-branch=main"], { cwd });
  execFileSync("git", ["fast-import", "--quiet"], { cwd, input: commits.join("") });
  // Packed as a clone would be.
  execFileSync("git", ["repack", "-adfq"], { cwd });
  return cwd;
}
