import { Command } from "commander";
import { updateSkills } from "../../../catalog/install/operations/update.ts";
import {
  changeOptionsOf,
  dirOption,
  forceOption,
  globalOption,
  type InstallFlags,
  report,
  sourceOpenerOf,
} from "../install-options.ts";
import { collect, historyOption } from "../options.ts";

export const command = new Command("update")
  .description("move installed skills to their newest release, and show what changes")
  .argument("[skill...]", "ids or packs (default: everything in the lock)")
  .option("--dry-run", "show what would change, and change nothing")
  .option("--from <source>", "only the skills of this source, which then gets your token", collect)
  .option("--ref <ref>", "follow this branch, tag or commit from now on")
  .addOption(historyOption())
  .addOption(dirOption())
  .addOption(globalOption())
  .addOption(forceOption())
  .action(async (references: string[], flags: InstallFlags) => {
    const options = changeOptionsOf(flags);
    const opener = sourceOpenerOf(options.target, flags);
    const namedOnly = flags.from !== undefined;
    const ref = namedOnly ? opener.named[0]?.ref : flags.ref;
    report(await updateSkills(opener, references, { ...options, ref, namedOnly }), flags);
  });
