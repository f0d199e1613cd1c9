import { stripComments } from "jsonc-parser";
import type { Finding } from "../../../schema/finding.ts";
import { formatBytes, limits } from "../../../schema/limits.ts";
import { SIDECAR_NAMES } from "../../../schema/names.ts";
import { parseJsonTree } from "../../base/json.ts";
import { findingOf } from "../../model/finding.ts";
import { unreadable } from "../lint-rules/reader-rules.ts";
import type { OpenFile } from "../open-file.ts";
import type { YamlBlock, YamlProblem } from "../yaml/block.ts";
import { parseLeniently } from "../yaml/lenient.ts";
import { isJson, yamlFinding } from "./findings.ts";

export interface Sidecar {
  file: OpenFile;
  yaml: YamlBlock;
}

export function readSidecar(files: readonly OpenFile[]): { sidecar?: Sidecar; findings: Finding[] } {
  const [file] = SIDECAR_NAMES.flatMap((name) => files.filter(({ path }) => path.toLowerCase() === name));
  if (!file) return { findings: [] };
  if (file.bytes.length > limits.frontmatterBytes) {
    const message = `${file.path} is ignored: it is past the limit of ${formatBytes(limits.frontmatterBytes)}.`;
    return { findings: [findingOf(unreadable, { file: file.sourcePath, message, hint: "Keep only metadata in it." })] };
  }
  const { yaml, problem: inYaml } = parseLeniently(sidecarYaml(file));
  const problem = inYaml ?? (isJson(file) ? jsonProblem(file) : undefined);
  return { sidecar: yaml && { file, yaml }, findings: problem ? [yamlFinding(file, problem)] : [] };
}

/** JSON is read as the YAML that it also is, which keeps positions and `1.10` as written. */
export function sidecarYaml(file: OpenFile): string {
  return isJson(file) ? stripComments(file.text, " ") : file.text;
}

/** What YAML forgives and other readers of JSON do not. */
function jsonProblem(file: OpenFile): YamlProblem | undefined {
  const { error } = parseJsonTree(file.text);
  return error && { ...file.at(error.offset), message: error.cause.replace(/^./, (first) => first.toUpperCase()) };
}
