import type * as z from "zod";
import { type Config, configSchema } from "../../schema/config.ts";
import { CONFIG_FILE } from "../../schema/names.ts";
import { didYouMean } from "../base/did-you-mean.ts";
import { UserError } from "../base/errors.ts";
import { isText, unixTextOf } from "../base/text.ts";
import { SourceListError } from "../model/publishing/restricted-sources.ts";
import { YamlBlock } from "./yaml/block.ts";

export function parseConfig(bytes: Uint8Array, name = CONFIG_FILE): Config {
  if (!isText(bytes)) throw new UserError(`${name} is not UTF-8 text.`, "Save it as UTF-8.");
  const text = unixTextOf(bytes);
  const mentionsGroups = /groups?\s*:/i.test(text);
  const yaml = YamlBlock.parse(text, { allText: true });
  if (!(yaml instanceof YamlBlock)) {
    const problem = `${name}:${yaml.line}:${yaml.column}: invalid YAML: ${yaml.message}.`;
    throw mentionsGroups ? new SourceListError(problem) : new UserError(problem);
  }
  // A key with nothing after it is a section not yet filled in. An empty accent is a colour taken for a comment.
  const filled = Object.entries(yaml.data).filter(([key, value]) => value || key === "accent");
  const { data, error } = configSchema.safeParse(Object.fromEntries(filled), { error: inYamlTerms });
  if (data) return data;
  const explained = explain(error.issues[0] as z.core.$ZodIssue, yaml, name);
  // An unknown key in a source may be a misspelled "groups".
  const mayRestrict = mentionsGroups || error.issues.some(({ path }) => path[0] === "sources");
  throw mayRestrict ? new SourceListError(explained.message, explained.hint) : explained;
}

const SHAPES: Record<string, string> = {
  array: "a list, such as [a, b]",
  object: "indented lines of key: value",
  record: "indented lines of key: value",
  string: "text",
};

function inYamlTerms(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "invalid_type") return undefined;
  return issue.input === undefined ? "this key is missing" : `expected ${SHAPES[issue.expected] ?? issue.expected}`;
}

function explain(issue: z.core.$ZodIssue, yaml: YamlBlock, name: string): UserError {
  if (issue.code === "unrecognized_keys") {
    const key = issue.keys[0] ?? "";
    const { line, column } = yaml.positionOf([...issue.path, key], "key");
    const near = issue.path.length === 0 ? didYouMean(key, Object.keys(configSchema.shape)) : undefined;
    const hint =
      "Check its spelling and indent. If it is for a newer Skillquay, get that from the catalog's Connect page.";
    return new UserError(`${name}:${line}:${column}: unknown key "${key}".`, near ?? hint);
  }
  const { line, column } = yaml.positionOf(issue.path);
  const message = issue.code === "invalid_key" ? issue.issues[0]?.message : issue.message;
  return new UserError(`${name}:${line}:${column}: ${issue.path.join(".")}: ${message}.`);
}
