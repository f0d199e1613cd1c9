import { UsageError } from "../../../catalog/base/errors.ts";
import { inLockWith } from "../../../catalog/install/connected/project-lock.ts";
import { removeAll, removeSkills } from "../../../catalog/install/operations/remove.ts";
import { agentOption, changeOptionsOf, type InstallFlags, installCommand, report } from "../install-options.ts";

export const command = installCommand("remove")
  .description("delete installed skills, and take them out of skillquay.lock")
  .argument("[skill...]", "ids or packs")
  .option("--all", "every skill in the lock, and stop following catalogs")
  .addOption(agentOption("only for this agent"))
  .action(async (references: string[], flags: InstallFlags) => {
    if (references.length > 0 === Boolean(flags.all)) throw new UsageError("Name the skills to remove, or pass --all.");
    const outcomes = await inLockWith(references, changeOptionsOf(flags), (options) =>
      flags.all ? removeAll(options) : removeSkills(references, options),
    );
    report(outcomes, flags);
  });
