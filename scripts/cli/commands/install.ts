import { UsageError } from "../../../catalog/base/errors.ts";
import { releaseTakenOver } from "../../../catalog/install/connected/project-lock.ts";
import { installFrom } from "../../../catalog/install/operations/install.ts";
import { restoreSkills } from "../../../catalog/install/operations/restore.ts";
import type { Outcome } from "../../../catalog/install/outcome.ts";
import {
  agentOption,
  changeOptionsOf,
  type InstallFlags,
  installCommand,
  openerOf,
  report,
} from "../install-options.ts";
import { fromOption, historyOption, refOption } from "../options.ts";

/** A URL or a path, which other installers take in this place. */
const LOCATION = /^([./~\\]|[a-z]:[/\\]|git@[^:/]+\.\D.*:)|:\/\//i;

export const command = installCommand("install")
  .description("put skills where your agent reads them, or restore what skillquay.lock pins")
  .argument("[skill...]", "ID, ID@VERSION, ID@RANGE or a pack (default: everything in the lock)")
  .option("--all", "every skill of the catalog; update then installs its new ones too")
  .addOption(fromOption())
  .addOption(refOption())
  .addOption(historyOption())
  .addOption(agentOption("whom to install for (default: detected)"))
  .action(async (references: string[], flags: InstallFlags) => {
    report(await (references.length > 0 || flags.all ? install(references, flags) : restore(flags)), flags);
    await releaseTakenOver(changeOptionsOf(flags));
  });

async function install(references: string[], flags: InstallFlags): Promise<Outcome[]> {
  if (references.some((reference) => LOCATION.test(reference))) {
    throw new UsageError(
      "install takes the ids of skills, and their source after --from.",
      "Run skillquay list SOURCE to see them, then skillquay install ID --from SOURCE.",
    );
  }
  if (flags.all && references.length > 0) throw new UsageError("Name skills or pass --all, not both.");
  const options = changeOptionsOf(flags);
  const { opener, sources } = await openerOf(options.target, flags);
  return installFrom(opener, flags.all ? "all" : references, { ...options, sources });
}

async function restore(flags: InstallFlags): Promise<Outcome[]> {
  if (flags.ref !== undefined && !flags.from) {
    throw new UsageError(
      "A restore takes its commits from the lock.",
      "To follow another ref, run skillquay update --ref.",
    );
  }
  const options = changeOptionsOf(flags);
  return restoreSkills((await openerOf(options.target, flags)).opener, options);
}
