import { constants } from "node:os";
import { resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { withoutCredentials } from "../../../catalog/base/repository-url.ts";
import { shellLine } from "../../../catalog/base/shell.ts";
import { counted } from "../../../catalog/base/text.ts";
import type { Catalog } from "../../../catalog/model/catalog.ts";
import { defaultScope } from "../../../catalog/model/scope.ts";
import { sharedFilesIn } from "../../../catalog/model/shared-files.ts";
import { publishChannels } from "../../../catalog/publish/channels/index.ts";
import { publishContent } from "../../../catalog/publish/content.ts";
import { checkReplaceable, replaceOutput } from "../../../catalog/publish/replace-output.ts";
import { namedSources } from "../../../catalog/sources/named-sources.ts";
import { formatSpec } from "../../../catalog/sources/parse-spec.ts";
import type { SourceSpec } from "../../../catalog/sources/source.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { historyOption, refOption, sourcesArgument } from "../options.ts";
import { openNamed, type SourceFlags, warnOfUnavailable } from "../sources.ts";
import { failRun, note, print, showProgress } from "../terminal.ts";

interface Flags extends SourceFlags {
  out: string;
  url?: string;
  site: boolean;
}

export const command = new Command("build")
  .description("write the manifest, the files, the search index and the site")
  .addArgument(sourcesArgument())
  .option("--out <dir>", "an empty folder, or an earlier build", "_site")
  .option("--url <url>", "where the output will be hosted, sub-path included", siteUrl)
  .option("--no-site", "write only what agents and installers read")
  .addOption(refOption())
  .addOption(historyOption())
  .action(async (sources: string[], flags: Flags) => {
    checkReplaceable(resolve(flags.out));
    // Exiting, unlike dying of the signal, lets the half-written output be cleared away.
    for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"] as const) {
      process.once(signal, () => process.exit(128 + constants.signals[signal]));
    }
    const catalog = await openNamed(sources, flags, { publishing: true });
    await replaceOutput(flags.out, async (output) => {
      async function publish(): Promise<Catalog> {
        const published = await publishContent(catalog, output, { url: flags.url, onProgress: showProgress });
        await publishChannels(published, output, note);
        return published;
      }
      if (!flags.site) return void (await publish());
      const { buildSite } = await import("../../../site/build.ts");
      await buildSite(catalog, publish, output, { onProgress: showProgress });
    });
    report(catalog, flags.out, namedSources(sources, flags));
  });

function siteUrl(value: string): string {
  const url = URL.parse(withoutCredentials(value));
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InvalidArgumentError("Expected a full URL, such as https://example.github.io/skills/.");
  }
  return url.href;
}

function report(catalog: Catalog, out: string, sources: SourceSpec[]): void {
  const { skills, manifest } = catalog;
  const releases = skills.reduce((sum, { releases = [] }) => sum + releases.length, 0);
  print(`Built ${counted(skills.length, "skill")} and ${counted(releases, "past release")} into ${out}`);
  const shared = sharedFilesIn(skills).length;
  const hint = "skillquay lint --list-shared lists them";
  if (shared > 0) note(`${counted(shared, "shared file")} published with the skills that name them; ${hint}.`);
  warnOfUnavailable(catalog);

  const withErrors = skills.filter(({ findings }) => findings?.some(({ severity }) => severity === "error"));
  if (withErrors.length > 0) {
    const commands = lintCommandsFor(withErrors, sources).join(" and ");
    note(`${counted(withErrors.length, "skill")} published with lint errors; ${commands} shows them.`);
  }
  const withheld = manifest.unavailable.filter(({ cause, version }) => cause === "withheld" && !version).length;
  if (withheld > 0) failRun(`${counted(withheld, "skill")} withheld for safety errors. The rest is built.`);
}

/** A source on the command line is linted by itself. The first one's `--sources` covers those in its config. */
function lintCommandsFor(skills: Skill[], [first, ...others]: SourceSpec[]): string[] {
  const commands = skills.map(({ id, scope }) => {
    const named = scope && others.find((spec) => id.startsWith(`${spec.scope ?? defaultScope(spec.location)}/`));
    const { location, ref, path, isDefault } = (named || first) as SourceSpec;
    const typed = formatSpec({ location: withoutCredentials(location), ref, path });
    const words = [...(isDefault && !ref ? [] : [typed]), ...(scope && !named ? ["--sources"] : [])];
    return shellLine("skillquay", "lint", ...words);
  });
  return [...new Set(commands)];
}
