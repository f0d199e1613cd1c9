import type { Finding } from "../../../schema/finding.ts";
import { findingOf } from "../../model/finding.ts";
import { frontmatter, yaml } from "../lint-rules/reader-rules.ts";
import type { OpenFile } from "../open-file.ts";
import type { YamlProblem } from "../yaml/block.ts";
import type { SkillDocument } from "./parse.ts";

const FLAWS = {
  missing: {
    message: "The file has no frontmatter, so it has no name or description.",
    hint: "Open it with a --- line, then name: and description: lines, then another --- line.",
  },
  late: {
    message: "The frontmatter does not open the file.",
    hint: "Move what precedes it, blank lines too, below the closing --- line, and remove any code fence around it.",
  },
  unclosed: {
    message: "The frontmatter is never closed.",
    hint: "Add a line of exactly three dashes after the last key.",
  },
  mistyped: {
    message: "The frontmatter is not between two lines of exactly three dashes.",
    hint: "Type --- alone on the line above it and the line below, with no space or invisible character before.",
  },
  "not-yaml": {
    message: "The frontmatter names a language. Only plain YAML is read, and nothing is run.",
    hint: "Open it with exactly three dashes, and write it as YAML.",
  },
};

export function documentFindings(file: OpenFile, { flaw, yamlProblem }: SkillDocument): Finding[] {
  return [
    ...(flaw ? [withChannels(findingOf(frontmatter, { file: file.sourcePath, ...FLAWS[flaw] }))] : []),
    ...(yamlProblem ? [withChannels(yamlFinding(file, yamlProblem))] : []),
  ];
}

function withChannels(finding: Finding): Finding {
  return { ...finding, hint: `${finding.hint} Until then, the Skills extension and the skills installer drop it.` };
}

export const isJson = ({ path }: OpenFile) => /\.json$/i.test(path);

export function yamlFinding(file: OpenFile, { line, column, message }: YamlProblem): Finding {
  return findingOf(yaml, {
    file: file.sourcePath,
    line,
    column,
    message: `${file.path} has invalid ${isJson(file) ? "JSON" : "YAML"}: ${message}.`,
    hint: isJson(file)
      ? "Check its brackets, commas and quotes."
      : 'Put a value in double quotes if it holds ": " or starts with punctuation, and indent with spaces.',
  });
}
