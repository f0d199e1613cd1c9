// Replays a repository's last commits through the gate, and checks each report against a plain search of the diff.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { isWithin, joinPath } from "../../catalog/base/paths.ts";
import type { Abilities, ChangeSummary } from "../../catalog/gate/change/summary.ts";

const SCRIPT = /\.(sh|bash|ps1|cmd|py|[cm]?[jt]s|rb|go|rs)$|(^|\/)(Makefile|Dockerfile)$/;
const SETTINGS = /(hooks[\w-]*|mcp|lsp|plugin|extension|marketplace|monitors)\.json$/;
const DECLARATION = /^\+.*?"(?:command|url)"\s*:\s*("(?:[^"\\]|\\.)+")/gm;
const INLINE_COMMAND = /^\+(?:.*\s)?!`([^`\n]+)`/gm;

export const replayCheck = new Command("replay")
  .description("look for hooks, servers and scripts that the gate does not report")
  .argument("<repository>")
  .option("--commits <count>", "how many of the last commits", Number, 100)
  .action((repository: string, { commits }: { commits: number }) => {
    const clone = mkdtempSync(join(tmpdir(), "skillquay-replay-"));
    const git = (...words: string[]) =>
      execFileSync("git", words, { cwd: clone, encoding: "utf8", maxBuffer: 2 ** 30 });
    git("clone", "--quiet", resolve(repository), ".");
    let [found, unreported] = [0, 0];
    for (const commit of git("rev-list", "--first-parent", "--min-parents=1", `-${commits}`, "HEAD")
      .trim()
      .split("\n")) {
      git("checkout", "--quiet", "--force", commit);
      const reported = reportedIn(clone);
      for (const { path, text } of searchDiff(git)) {
        found++;
        const covers = ({ folder, items }: Reported) =>
          items.some((item) =>
            text ? item.includes(text) && isWithin(path, folder) : joinPath(folder, item) === path,
          );
        if (reported.some(covers)) continue;
        unreported++;
        console.log(`${commit.slice(0, 7)} ${path} ${text ?? ""}`);
      }
    }
    console.log(`The search found ${found}. The ${unreported} above are not in the gate's reports: check each.`);
    rmSync(clone, { recursive: true });
  });

interface Reported {
  folder: string;
  items: string[];
}

function reportedIn(cwd: string): Reported[] {
  const words = [resolve("dist/skillquay.js"), "lint", "--base", "HEAD~1", "--format", "json"];
  const { stdout, stderr } = spawnSync(process.execPath, words, { cwd, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (stdout === "") console.log(stderr.trim());
  const { skills = [], plugins = [] }: Partial<ChangeSummary> = JSON.parse(stdout || "{}").change ?? {};
  const itemsOf = ({ gains, rewritten }: Abilities) => [...gains.flatMap(({ items }) => items), ...rewritten];
  return [
    ...skills.map((skill) => ({ folder: skill.after?.path ?? "", items: itemsOf(skill) })),
    ...plugins.map((plugin) => ({ folder: plugin.kind === "plugin" ? plugin.path : "", items: itemsOf(plugin) })),
  ];
}

/** Scripts that were added or edited, and commands and addresses on added lines. */
function* searchDiff(git: (...words: string[]) => string): Generator<{ path: string; text?: string }> {
  for (const patch of git("-c", "core.quotePath=false", "diff", "--unified=0", "HEAD~1", "HEAD").split(
    /^diff --git /m,
  )) {
    const path = /^\+\+\+ b\/(.*?)\t?$/m.exec(patch)?.[1];
    if (path === undefined) continue;
    if (SCRIPT.test(path) || /^\+#!/m.test(patch.split(/^@@.*\n/m)[1]?.slice(0, 3) ?? "")) yield { path };
    if (SETTINGS.test(path))
      for (const [, text = ""] of patch.matchAll(DECLARATION)) yield { path, text: JSON.parse(text) };
    if (path.endsWith(".md")) for (const [, text] of patch.matchAll(INLINE_COMMAND)) yield { path, text };
  }
}
