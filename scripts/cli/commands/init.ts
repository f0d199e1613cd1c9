import { realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { Command } from "commander";
import { initCatalog } from "../../../catalog/authoring/init.ts";
import { withoutCredentials } from "../../../catalog/base/repository-url.ts";
import { VERSION } from "../../../catalog/base/version.ts";
import { note, print, warn } from "../terminal.ts";

export const command = new Command("init")
  .description("make a folder a catalog: config, CI and a pull-request template; run it again to upgrade its CI")
  .argument("[folder]", "an empty folder, or a repository of skills (default: the catalog that CI checks, else .)")
  .option("--package <url>", "the git or tarball URL that CI gets Skillquay from (default: this copy's)")
  .action(async (folder: string | undefined, flags: { package?: string }) => {
    const runningCopy = resolve(realpathSync(process.argv[1] as string), "../..");
    const { steps, chosen, settingsAdvice, isLeftOut } = await initCatalog(folder, { ...flags, runningCopy });
    for (const { path, outcome } of steps) print(`${outcome.padEnd(8)}${relative("", path)}`);
    if (flags.package && withoutCredentials(flags.package) !== flags.package) {
      warn("The credentials in --package were not written, so CI must be able to fetch it without them.");
    }
    for (const { advice } of steps) if (advice) note(`\n${advice}`);
    const { earlier, location, isPacked, whyKept } = chosen;
    const copy = isPacked ? `Skillquay ${VERSION}` : location;
    const isChanged = steps.some(({ outcome }) => outcome !== "kept" && outcome !== "skipped");
    const forTheTeam = "Each colleague then runs: skillquay connect GIT_URL --global --install";
    if (!earlier) note(`\nNext: commit and push. ${settingsAdvice} Then: skillquay new NAME\n${forTheTeam}`);
    else if (isLeftOut)
      warn("CI checks another folder of this repository, and not this one. See CATALOG in its files.");
    else if (whyKept) note(`\nCI stays on ${location}, since ${whyKept}. To move it anyway, pass --package URL.`);
    else if (isChanged) note(`\nCI now runs ${copy}. Next: review with git diff, commit and push.`);
  });
