import { Command } from "commander";
import { counted, oneLine } from "../../../catalog/base/text.ts";
import { cacheDirectory } from "../../../catalog/cache/location.ts";
import { pinOf } from "../../../catalog/model/pins.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { formatOption, historyOption, refOption, sourcesArgument } from "../options.ts";
import { openNamed, type SourceFlags, warnOfUnavailable } from "../sources.ts";
import { note, print, printJson, warn } from "../terminal.ts";

interface Flags extends SourceFlags {
  format: "text" | "json" | "prompt";
  cached?: boolean;
}

export const command = new Command("list")
  .description("print the catalog's skills")
  .addArgument(sourcesArgument())
  .addOption(formatOption("text", "json", "prompt"))
  .addOption(refOption())
  .addOption(historyOption())
  .option("--cached", "use no network; with no source named, list every remote source that is in the cache")
  .action(async (sources: string[], flags: Flags) => {
    if (flags.cached && sources.length === 0) return listCache(flags);
    const catalog = await openNamed(sources, flags, { offline: flags.cached });
    warnOfUnavailable(catalog);
    if (flags.format === "json") printJson(catalog.skills.map(asJson));
    else print(asText(catalog.skills, flags));
  });

async function listCache(flags: Flags): Promise<void> {
  const { openCachedSources } = await import("../../../catalog/sources/open-cached.ts");
  const cached = await openCachedSources(warn);
  if (cached.length === 0) note(`The cache in ${cacheDirectory()} holds no git or manifest source.`);
  if (flags.format === "json") {
    return printJson(
      cached.flatMap(({ skills, ...origin }) => skills.map((skill) => ({ ...asJson(skill), ...origin }))),
    );
  }
  const sections = cached.map(({ source, checked, skills }) => {
    const heading = `# ${oneLine(source)}: ${counted(skills.length, "skill")}, as of ${checked}`;
    return `${heading}\n${asText(skills, flags)}`;
  });
  if (sections.length > 0) print(sections.join("\n\n"));
}

const MAX_LABEL = 40;

const asText = (skills: readonly Skill[], { format }: Flags) => (format === "prompt" ? asPrompt : asTable)(skills);

function asTable(skills: readonly Skill[]): string {
  const labelOf = ({ id, version }: Skill) => oneLine(version ? `${id}@${version}` : id);
  const widest = skills.reduce((width, skill) => Math.max(width, labelOf(skill).length), 0);
  const columns = process.stdout.columns || Number.POSITIVE_INFINITY;
  const rows = skills.map((skill) => {
    const row = `${labelOf(skill).padEnd(Math.min(widest, MAX_LABEL))}  ${statusLabelsOf(skill)}${oneLine(skill.description)}`;
    return row.length > columns ? `${row.slice(0, columns - 1)}…` : row;
  });
  return rows.join("\n");
}

function asPrompt(skills: readonly Skill[]): string {
  const lines = skills.map((skill) => `- **${skill.id}**: ${statusLabelsOf(skill)}${oneLine(skill.description)}`);
  const heading = "## Available skills\n\nWhen a task matches one of these, load that skill and follow it.\n";
  return [heading, ...lines].join("\n");
}

function statusLabelsOf({ deprecated, manualOnly, guards }: Skill): string {
  const successor = deprecated?.successor ? `: use ${deprecated.successor}` : "";
  return (
    (deprecated ? `(deprecated${successor}) ` : "") +
    (guards ? "(needs installing) " : "") +
    (manualOnly ? "(only when the user asks) " : "")
  );
}

/** What depends on how the catalog was opened is left out, so that every source of one commit prints the same. */
export function asJson(skill: Skill) {
  const { id, description, version, tags, author, category, license, repository, entry, path, scope } = skill;
  return {
    id,
    description,
    version: version ?? null,
    tags,
    author: author ?? null,
    category: category ?? null,
    license: license ?? null,
    repository: repository ?? null,
    digest: pinOf(skill),
    scope,
    path,
    entry,
    manualOnly: skill.manualOnly,
    guards: skill.guards,
    deprecated: skill.deprecated,
    formerIds: skill.formerIds,
    releases: skill.releases?.map((release) => {
      const { version, commit, date } = release;
      return { version, digest: pinOf(release), commit, date };
    }),
    files: skill.files.map(({ path, size, digest, executable }) => ({ path, size, digest, executable })),
  };
}
