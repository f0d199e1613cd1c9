import type { Finding } from "../../../schema/finding.ts";
import { CONFIG_FILE } from "../../../schema/names.ts";
import { describeError } from "../../base/errors.ts";
import { oneLine, printable } from "../../base/text.ts";
import { describeGains, isAutomatic } from "../../lint/capabilities/kinds.ts";
import { withoutSecrets } from "../../model/secret-patterns.ts";
import type { ChangeSummary } from "../change/summary.ts";
import { byPriority, conclusionOf, type Report } from "../report.ts";
import { describeNewlyShared, describeOtherPlaces, describeSource } from "./change-lines.ts";
import { fromRepository, type PathFormatter } from "./display-paths.ts";

/** Workflow commands, which GitHub shows beside the diff. */
export function render(report: Report): string {
  const displayPath = fromRepository(report.root);
  const findings = byPriority(report.findings).map((finding) => annotate(finding, displayPath));
  const notices = report.change ? noticesOf(report.change, displayPath) : [];
  return [...findings, ...notices, conclusionOf(report)].join("\n");
}

/** A check that passes is seldom opened, so what a reviewer must not miss is shown on the pull request too. */
function noticesOf({ skills, plugins, sources, newlyShared, settings }: ChangeSummary, displayPath: PathFormatter) {
  const subjects = [...plugins, ...skills.map((skill) => ({ ...skill, name: skill.id }))];
  const automatic = subjects.flatMap(({ name, gains }) => {
    const lines = describeGains(gains.filter(isAutomatic));
    return lines.length > 0 ? command("notice", { title: `${name} will run something unasked` }, lines) : [];
  });
  const file = displayPath(CONFIG_FILE);
  const shared = newlyShared.map((each) => describeNewlyShared(each));
  return [
    ...automatic,
    ...(shared.length > 0 ? [command("notice", { title: "Newly shared files" }, shared)] : []),
    ...settings.map(({ what, detail, file }) =>
      command("notice", { title: "Review this setting", file: displayPath(file) }, [`${what}: ${detail}`]),
    ),
    ...sources.map((source) => command("notice", { title: "Additional source", file }, [describeSource(source)])),
  ];
}

/** Without this, all that the pull request shows is an exit code. */
export function renderFailure(error: unknown): string {
  return command("error", { title: "Skillquay could not check this" }, [withoutSecrets(describeError(error))]);
}

function annotate(finding: Finding, displayPath: PathFormatter): string {
  const { severity, rule, line, column, message, hint } = finding;
  const file = displayPath(finding.file);
  // The log shows only the text, and it is all there is of the annotations past GitHub's limit.
  return command(severity, { title: rule, file, line, col: column }, [
    message,
    hint,
    `${file}:${line}:${column}`,
    ...describeOtherPlaces(finding, displayPath),
  ]);
}

function command(name: string, properties: Record<string, string | number>, lines: string[]): string {
  const listed = Object.entries(properties).map(([key, value]) => `${key}=${escaped(String(value), /[%\r\n:,]/g)}`);
  const text = escaped(lines.map(oneLine).join("\n"), /[%\r\n]/g);
  return `::${name} ${listed.join(",")}::${text}`;
}

function escaped(text: string, special: RegExp): string {
  return printable(text).replaceAll("##[", "## [").replace(special, encodeURIComponent);
}
