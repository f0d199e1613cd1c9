import { CONFIG_FILE } from "../../../schema/config.ts";
import type { Finding } from "../../../schema/finding.ts";
import { describeError } from "../../base/errors.ts";
import { oneLine, printable } from "../../base/text.ts";
import { withoutSecrets } from "../../model/secret-patterns.ts";
import { byPriority, conclusionOf, type Report } from "../report.ts";
import { fromRepository } from "./display-paths.ts";

/** Workflow commands, which GitHub shows beside the diff. */
export function render(report: Report): string {
  const displayPath = fromRepository(report.root);
  const findings = byPriority(report.findings).map((finding) => annotate(finding, displayPath(finding.file)));
  const settings = (report.change?.settings ?? []).map(({ what, detail }) =>
    command("notice", { title: "Review this setting", file: displayPath(CONFIG_FILE) }, [`${what}: ${detail}`]),
  );
  return [...findings, ...settings, conclusionOf(report)].join("\n");
}

/** Without this, all that the pull request shows is an exit code. */
export function renderFailure(error: unknown): string {
  return command("error", { title: "Skillquay could not check this" }, [withoutSecrets(describeError(error))]);
}

function annotate({ severity, rule, line, column, message, hint }: Finding, file: string): string {
  // The log shows only the text, and it is all there is of the annotations past GitHub's limit.
  return command(severity, { title: rule, file, line, col: column }, [message, hint, `${file}:${line}:${column}`]);
}

function command(name: string, properties: Record<string, string | number>, lines: string[]): string {
  const listed = Object.entries(properties).map(([key, value]) => `${key}=${escaped(String(value), /[%\r\n:,]/g)}`);
  const text = escaped(lines.map(oneLine).join("\n"), /[%\r\n]/g);
  return `::${name} ${listed.join(",")}::${text}`;
}

function escaped(text: string, special: RegExp): string {
  return printable(text).replaceAll("##[", "## [").replace(special, encodeURIComponent);
}
