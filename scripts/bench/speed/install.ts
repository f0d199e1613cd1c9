import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Command } from "commander";
import { MANIFEST_FILE } from "../../../schema/names.ts";
import { wholeNumber } from "../../cli/options.ts";
import { print } from "../../cli/terminal.ts";
import { BIN, inTurn, printHeading, row, scratchFolder, timeRun } from "./measure.ts";

const SKILLS_INSTALLER = resolve("node_modules/skills/bin/cli.mjs");

function newProject(): string {
  const folder = scratchFolder();
  execFileSync("git", ["init", "--quiet", folder]);
  return folder;
}

export const installBenchmark = new Command("install")
  .description("time install, update and the skills installer on a repository, and weigh its manifest (needs Node 24)")
  .argument("<repository>", "a clone, which is read as a git URL")
  .option("--runs <count>", "how many runs to take the median of", wholeNumber, 7)
  .action(async (repository: string, { runs }: { runs: number }) => {
    const url = pathToFileURL(repository).href;
    const install = [BIN, "install", "--all", "--agent", "claude", "--from", url];
    const add = [SKILLS_INSTALLER, "add", url, "--skill", "*", "--agent", "claude-code", "--copy", "--yes"];
    const installed = { cwd: newProject(), cache: scratchFolder() };
    await timeRun({ args: install, ...installed });
    const { ours, theirs, update } = await inTurn(runs, {
      ours: () => timeRun({ args: install, cwd: newProject() }),
      theirs: () => timeRun({ args: add, cwd: newProject(), env: { HOME: scratchFolder(), DISABLE_TELEMETRY: "1" } }),
      update: () => timeRun({ args: [BIN, "update"], ...installed }),
    });
    printHeading();
    row("`install --all`, no cache", ours, "`skills add`", theirs);
    row("`update` with nothing to do", update, "`install --all`", ours);
    const out = scratchFolder();
    await timeRun({ args: [BIN, "build", url, "--out", out, "--no-site"] });
    print(`| Its manifest | ${(statSync(join(out, MANIFEST_FILE)).size / 1e6).toFixed(2)} MB | | |`);
  });
