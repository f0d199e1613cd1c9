import type { Finding } from "../../../schema/finding.ts";
import { digestOf, hexOf } from "../../base/digest.ts";
import { oneLine } from "../../base/text.ts";
import { byPriority, type Report } from "../report.ts";
import { describeNewlyShared, describeOtherPlaces } from "./change-lines.ts";
import { fromRepository } from "./display-paths.ts";
import { toJson } from "./json.ts";

/** GitLab's code quality report, which it shows in a merge request. */
export function render({ root, findings, change }: Report): string {
  const displayPath = fromRepository(root);
  const seen = new Map<string, number>();
  function issueOf(check_name: string, severity: string, text: string, file: string, line: number) {
    const [description, path] = [oneLine(text), displayPath(file)];
    // With no line in it, a finding that moves is still the same one. GitLab would merge two that are alike.
    const identity = JSON.stringify([check_name, path, description]);
    seen.set(identity, (seen.get(identity) ?? 0) + 1);
    const fingerprint = hexOf(digestOf(identity + seen.get(identity)));
    return { description, check_name, fingerprint, severity, location: { path, lines: { begin: line } } };
  }
  return toJson([
    ...byPriority(findings).map((finding) => {
      const { rule, message, hint, file, line } = finding;
      const text = [message, hint, ...describeOtherPlaces(finding, displayPath)].join(" ");
      return issueOf(rule, severityOf(finding), text, file, line);
    }),
    ...(change?.newlyShared ?? []).map((file) =>
      issueOf("newly-shared", "info", `Newly shared: ${describeNewlyShared(file)}.`, file.path, 1),
    ),
  ]);
}

function severityOf({ rule, severity }: Finding): string {
  if (rule.startsWith("safety/")) return severity === "error" ? "blocker" : "major";
  return severity === "error" ? "critical" : "minor";
}
