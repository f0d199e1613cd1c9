import type { ErrorObject, ValidateFunction } from "ajv";
import { groupBy } from "../../base/collections.ts";
import { counted } from "../../base/text.ts";
import type { TextLocation } from "../../model/finding.ts";
import type { OpenSkill } from "../../read/open-skill.ts";
import { quote } from "../quote.ts";
import { frontmatterOf, positionOfKey } from "./keys.ts";
import { validateFrontmatter, validateSidecar } from "./validators.ts";

/** A value that the published JSON Schema refuses. */
interface SchemaError {
  path: string[];
  keyword: string;
  position: TextLocation;
  /** A sentence without its full stop: `"license" must be text, but is a list`. */
  problem: string;
}

/** Several rules share one validation, each taking the keys that it speaks for. */
export function frontmatterErrors(skill: OpenSkill, ...keys: string[]): SchemaError[] {
  return skill.once(allFrontmatterErrors).filter(({ path }) => keys.includes(path[0] as string));
}

export function sidecarErrors({ sidecar }: OpenSkill): SchemaError[] {
  return sidecar ? errorsOf(validateSidecar, sidecar.yaml.data, sidecar) : [];
}

function allFrontmatterErrors(skill: OpenSkill): SchemaError[] {
  const yaml = frontmatterOf(skill);
  if (!yaml) return [];
  // YAML takes `name: 2048` for a number, but the standard asks only which characters a name has.
  const isTyped = ["number", "boolean"].includes(typeof yaml.data.name);
  const data = isTyped ? { ...yaml.data, name: yaml.textAt(["name"]) } : yaml.data;
  return errorsOf(validateFrontmatter, data, { file: skill.entry, yaml });
}

function errorsOf(validate: ValidateFunction, data: unknown, { file, yaml }: NonNullable<OpenSkill["sidecar"]>) {
  if (validate(data)) return [];
  const byValue = groupBy(validate.errors ?? [], (error) => JSON.stringify(pathOf(error)));
  const faults = [...byValue.values()].map((errors) => {
    const path = pathOf(errors[0]);
    const part = typeof errors[0].data === "object" ? "key" : "value";
    const problem = `${quote(path.join("."))} ${word(errors)}`;
    return { path, keyword: errors[0].keyword, position: positionOfKey(file, yaml, path, part), problem };
  });
  // When one form of a union nearly fits, its complaint about an inner value is the useful one.
  const holders = new Set(faults.map(({ path }) => JSON.stringify(path.slice(0, -1))));
  return faults.filter(({ path }) => !holders.has(JSON.stringify(path)));
}

function pathOf({ instancePath, params }: ErrorObject): string[] {
  const keys = instancePath.split("/").slice(1);
  const path = keys.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  return params.missingProperty ? [...path, params.missingProperty] : path;
}

function word(errors: [ErrorObject, ...ErrorObject[]]): string {
  const [{ keyword, params, data }] = errors;
  if (keyword === "required") return "is missing";
  if (data === null || (typeof data === "string" && data.trim() === "")) return "is empty";
  if (keyword === "maxLength") {
    return `has ${counted([...String(data)].length, "character")}, past the limit of ${params.limit}`;
  }
  if (keyword !== "type") return "has the wrong form";
  const wanted = errors.flatMap((error) => (error.keyword === "type" ? error.params.type : []));
  return `must be ${wanted.map((type: string) => TYPE_WORDS[type]).join(" or ")}, but is ${kindOf(data)}`;
}

const TYPE_WORDS: Record<string, string> = {
  string: "a string",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "a mapping",
};

export function kindOf(value: unknown): string {
  if (value === null) return "empty";
  if (typeof value === "boolean") return "a boolean";
  return TYPE_WORDS[Array.isArray(value) ? "array" : typeof value] ?? "something else";
}
