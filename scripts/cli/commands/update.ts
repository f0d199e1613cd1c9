import { someOf } from "../../../catalog/base/text.ts";
import { inLockWith } from "../../../catalog/install/connected/project-lock.ts";
import type { ChangeOptions } from "../../../catalog/install/lock/install-state.ts";
import { checkForUpdates, updateSkills } from "../../../catalog/install/operations/update.ts";
import { changeOptionsOf, type InstallFlags, installCommand, openerOf, report } from "../install-options.ts";
import { collect, historyOption } from "../options.ts";
import { failRun } from "../terminal.ts";

export const command = installCommand("update")
  .description("move installed skills to their newest release, and recall withdrawn ones")
  .argument("[skill...]", "ids or packs (default: everything in the lock)")
  .option("--check", "as --dry-run, and exit with 1 if anything is due")
  .option("--from <source>", "only the skills of this source, which then gets your token", collect)
  .option("--ref <ref>", "follow this branch, tag or commit from now on")
  .addOption(historyOption())
  .action(async (references: string[], flags: InstallFlags & { check?: boolean }) => {
    const options = changeOptionsOf(flags);
    const { opener } = await openerOf(options.target, flags);
    const namedOnly = flags.from !== undefined;
    const ref = namedOnly ? opener.named[0]?.ref : flags.ref;
    const update = (given: ChangeOptions) => updateSkills(opener, references, { ...given, ref, namedOnly });
    if (!flags.check) return report(await inLockWith(references, options, update), flags);

    const { outcomes, due } = await checkForUpdates(opener, references, { ...options, ref, namedOnly });
    report(outcomes, { dryRun: true });
    if (due.length > 0) failRun(`Not up to date: ${someOf([...new Set(due.map(({ id }) => id))], 10)}.`);
  });
