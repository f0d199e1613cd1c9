import { appendFileSync } from "node:fs";
import { Command, Option } from "commander";
import { oneLine } from "../../../catalog/base/text.ts";
import { type Format, fails, formats, fromWorkingDirectory, lint } from "../../../catalog/gate/index.ts";
import { withoutSecrets } from "../../../catalog/model/secret-patterns.ts";
import type { CatalogPart } from "../../../catalog/sources/tree/find-root.ts";
import { formatOption } from "../options.ts";
import { note, print, printData, showProgress, warn } from "../terminal.ts";

interface Flags {
  base?: string;
  fix?: boolean;
  sources?: boolean;
  strict?: boolean;
  listShared?: boolean;
  suggestRequires?: boolean;
  format: Format;
}

/** An option that prints a list in place of findings. */
const listing = (flag: string, purpose: string) =>
  new Option(flag, purpose).conflicts(["base", "fix", "strict", "format"]);

export const command = new Command("lint")
  .description("check skills, or a change to them")
  .argument("[path]", "a catalog, a folder or skill in one, a SKILL.md, or a source's URL (default: .)")
  .option("--base <ref>", "fail only on what has changed since this branch, tag or commit")
  .addOption(new Option("--sources", "also fetch the additional sources, and list their findings").conflicts("base"))
  .option("--fix", "first fix what has one right answer")
  .option("--strict", "fail on warnings too")
  .addOption(listing("--list-shared", "list the files that are published from outside any skill"))
  .addOption(
    listing("--suggest-requires", "print a requires line for each skill that mentions others").conflicts("listShared"),
  )
  .addOption(formatOption(...(Object.keys(formats) as [Format])))
  .action(async (typed: string | undefined, flags: Flags) => {
    const path = typed ?? ".";
    if (flags.listShared) return (await import("../list-needs.ts")).listShared(path);
    if (flags.suggestRequires) return (await import("../list-needs.ts")).listRequires(path);
    const options = { ...flags, isDefault: typed === undefined, prepare: flags.fix ? fix : undefined };
    const report = await lint(path, { ...options, onWarning: warn, onProgress: showProgress }).catch(
      async (error: unknown) => {
        if (flags.format === "github") printData((await formats.github()).renderFailure(error));
        throw error;
      },
    );
    for (const text of report.notes) warn(oneLine(text));
    const output = await (await formats[flags.format]()).render(report);
    (flags.format === "text" || flags.format === "markdown" ? print : printData)(output);
    const jobSummary = flags.format === "github" && process.env.GITHUB_STEP_SUMMARY;
    if (jobSummary) appendFileSync(jobSummary, `${(await formats.markdown()).render(report)}\n`);
    if (fails(report, flags)) process.exitCode = 1;
  });

async function fix({ root, within, isPreview }: CatalogPart): Promise<void> {
  const { fixFolder } = await import("../../../catalog/lint/fixes/apply-fixes.ts");
  const displayPath = fromWorkingDirectory(root);
  for (const { file, message } of await fixFolder(root, within, isPreview)) {
    note(oneLine(`fixed ${withoutSecrets(displayPath(file))}: ${message}`));
  }
}
