import { realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { Command } from "commander";
import { initCatalog } from "../../../catalog/authoring/init.ts";
import { withoutCredentials } from "../../../catalog/base/repository-url.ts";
import { note, print, warn } from "../terminal.ts";

export const command = new Command("init")
  .description("make a folder a catalog: config, workflows and a pull-request template")
  .argument("[folder]", "an empty folder, or a repository of skills", ".")
  .option("--package <url>", "the git or tarball URL that workflows get Skillquay from (default: this copy's)")
  .action(async (folder: string, flags: { package?: string }) => {
    const runningCopy = resolve(realpathSync(process.argv[1] as string), "../..");
    const steps = await initCatalog(folder, { package: flags.package, runningCopy });
    for (const { path, outcome } of steps) print(`${outcome.padEnd(8)}${relative("", path)}`);
    if (flags.package && withoutCredentials(flags.package) !== flags.package) {
      warn("The credentials in --package were not written, so CI must be able to fetch it without them.");
    }
    for (const { advice } of steps) if (advice) note(`\n${advice}`);
    note(
      "\nNext: commit and push. On GitHub, set Settings > Pages > Source to GitHub Actions. Then: skillquay new NAME",
    );
  });
