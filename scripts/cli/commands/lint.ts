import { appendFileSync } from "node:fs";
import { Command } from "commander";
import { oneLine } from "../../../catalog/base/text.ts";
import { fromWorkingDirectory } from "../../../catalog/gate/formats/display-paths.ts";
import { type Format, formats } from "../../../catalog/gate/formats/index.ts";
import { lintPath } from "../../../catalog/gate/gate.ts";
import { fails, type Report } from "../../../catalog/gate/report.ts";
import type { Target } from "../../../catalog/gate/target.ts";
import { withoutSecrets } from "../../../catalog/model/secret-patterns.ts";
import { formatOption } from "../options.ts";
import { note, print, warn, withoutCommands } from "../terminal.ts";

interface Flags {
  base?: string;
  fix?: boolean;
  strict?: boolean;
  format: Format;
}

export const command = new Command("lint")
  .description("check skills, or a change to them")
  .argument("[path]", "a catalog, a folder or skill in one, or a SKILL.md", ".")
  .option("--base <ref>", "fail only on what has changed since this branch, tag or commit")
  .option("--fix", "first fix what has one right answer")
  .option("--strict", "fail on warnings too")
  .addOption(formatOption(...(Object.keys(formats) as [Format])))
  .action(async (path: string, flags: Flags) => {
    const options = { base: flags.base, prepare: flags.fix ? fix : undefined };
    const report = await lintPath(path, options).catch(async (error: unknown) => {
      if (flags.format === "github") print((await formats.github()).renderFailure(error));
      throw error;
    });
    for (const text of report.notes) warn(oneLine(text));
    const output = await (await formats[flags.format]()).render(report);
    // The other formats have escapes of their own, which this would spoil.
    print(flags.format === "text" || flags.format === "markdown" ? withoutCommands(output) : output);
    if (flags.format === "github") await writeJobSummary(report);
    if (fails(report, flags)) process.exitCode = 1;
  });

async function fix({ root, within, isPreview }: Target): Promise<void> {
  const { fixFolder } = await import("../../../catalog/lint/fixes/apply-fixes.ts");
  const displayPath = fromWorkingDirectory(root);
  for (const { file, message } of await fixFolder(root, within, isPreview)) {
    note(oneLine(`fixed ${withoutSecrets(displayPath(file))}: ${message}`));
  }
}

async function writeJobSummary(report: Report): Promise<void> {
  const file = process.env.GITHUB_STEP_SUMMARY;
  if (file) appendFileSync(file, `${(await formats.markdown()).render(report)}\n`);
}
