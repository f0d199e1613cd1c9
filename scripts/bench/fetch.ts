import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Command } from "commander";
import { bytesAt } from "../../catalog/cache/prune.ts";
import { BIN, scratchFolder, timeRun } from "./speed/measure.ts";
import { heading, row } from "./table.ts";

export const fetchBenchmark = new Command("fetch")
  .description("what installing one skill fetches, from a host with and without partial clones")
  .argument("<repository>", "a git repository on this machine")
  .argument("<id>", "the skill to install")
  .action(async (repository: string, id: string) => {
    const host = scratchFolder();
    execFileSync("git", ["clone", "--quiet", "--bare", resolve(repository), host]);
    heading("Partial clones", "Fetched (kB)");
    for (const isAllowed of [false, true]) {
      execFileSync("git", ["--git-dir", host, "config", "uploadpack.allowFilter", String(isAllowed)]);
      const cache = scratchFolder();
      const args = [BIN, "install", id, "--from", pathToFileURL(host).href, "--agent", "claude"];
      await timeRun({ args, cache, cwd: scratchFolder() });
      const packs = readdirSync(join(cache, "git"), { recursive: true, encoding: "utf8" }).filter((path) =>
        path.endsWith(".pack"),
      );
      const bytes = packs.reduce((sum, path) => sum + bytesAt(join(cache, "git", path)), 0);
      row(isAllowed ? "Allowed" : "Not allowed", Math.round(bytes / 1000));
    }
  });
