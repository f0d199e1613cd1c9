import { Command } from "commander";
import { removeSkills } from "../../../catalog/install/operations/remove.ts";
import {
  agentOption,
  changeOptionsOf,
  dirOption,
  forceOption,
  globalOption,
  type InstallFlags,
  report,
} from "../install-options.ts";

export const command = new Command("remove")
  .description("delete installed skills, and take them out of skillquay.lock")
  .argument("<skill...>", "ids or packs")
  .addOption(agentOption("only for this agent"))
  .addOption(dirOption())
  .addOption(globalOption())
  .addOption(forceOption())
  .action(async (references: string[], flags: InstallFlags) => {
    report(await removeSkills(references, changeOptionsOf(flags)), flags);
  });
