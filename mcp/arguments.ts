import type { Tool as ToolListing } from "@modelcontextprotocol/server";
import * as z from "zod";
import { didYouMean } from "../catalog/base/did-you-mean.ts";
import { UserError } from "../catalog/base/errors.ts";
import { oneLine } from "../catalog/base/text.ts";

const MAX_ISSUES = 5;

/** The schema as agents see it, less what costs tokens and tells them nothing. */
export function advertise(input: z.ZodObject): ToolListing["inputSchema"] {
  const { $schema: _, ...schema } = z.toJSONSchema(input, {
    io: "input",
    override({ jsonSchema }) {
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
    },
  });
  return schema as ToolListing["inputSchema"];
}

/** Takes what a model plainly meant, and otherwise says what to fix. */
export function readArguments<Input extends z.ZodObject>(input: Input, sent: object = {}): z.output<Input> {
  const parsed = input.safeParse(coerce(input, sent), { reportInput: true });
  if (parsed.success) return parsed.data;
  throw new UserError(parsed.error.issues.slice(0, MAX_ISSUES).map(explain).join(" "));
}

/** Models send null for absent, a number or JSON as a string, and one item for a list. */
function coerce(schema: z.core.$ZodType, value: unknown): unknown {
  if (value === null || value === undefined) return undefined;
  if (schema instanceof z.ZodOptional) return value === "" ? undefined : coerce(schema.unwrap(), value);
  if (schema instanceof z.ZodNumber) return typeof value === "string" && value.trim() ? Number(value) : value;
  if (schema instanceof z.ZodBoolean) return value === "true" || value === "false" ? value === "true" : value;
  if (schema instanceof z.ZodEnum) return typeof value === "string" ? value.trim().toLowerCase() : value;
  if (schema instanceof z.ZodString) return coerceString(value);
  if (schema instanceof z.ZodArray) {
    const parsed = fromJson(value);
    const items = Array.isArray(parsed) ? parsed : [value];
    return items.filter((item) => item !== null).map((item) => coerce(schema.element, item));
  }
  return schema instanceof z.ZodObject ? coerceObject(schema, fromJson(value)) : value;
}

function coerceString(value: unknown): unknown {
  const single = Array.isArray(value) && value.length === 1 ? value[0] : value;
  return typeof single === "number" ? String(single) : single;
}

/** What models call an argument when they do not look at the schema. */
const ALIASES = new Map([
  ["name", "id"],
  ["skill", "id"],
  ["skill_id", "id"],
  ["file", "path"],
  ["file_path", "path"],
  ["q", "query"],
]);

/** An unknown argument is refused: to ignore `version` or `offset` would answer another question than was asked. */
function coerceObject({ shape }: z.ZodObject, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const names = Object.keys(shape);
  const coerced: Record<string, unknown> = {};
  for (const [key, item] of Object.entries(value)) {
    if (item === null) continue;
    const name = names.includes(key) ? key : ALIASES.get(key);
    if (name === undefined || !names.includes(name) || (name !== key && name in value)) {
      const hint = didYouMean(key, names) ?? `The arguments are ${names.join(", ")}.`;
      throw new UserError(`There is no argument "${oneLine(key.slice(0, 60))}".`, hint);
    }
    coerced[name] = coerce(shape[name], item);
  }
  return coerced;
}

function fromJson(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

const KINDS: Record<string, string> = { int: "a whole number", array: "a list", object: "an object" };

function explain(issue: z.core.$ZodIssue): string {
  const name = z.core.toDotPath(issue.path);
  if (issue.code === "invalid_value") return `${name} must be one of ${issue.values.join(", ")}.`;
  if (issue.code !== "invalid_type") return `${name}: ${issue.message}.`;
  if (issue.input === undefined) return `${name} is required.`;
  return `${name} must be ${KINDS[issue.expected] ?? `a ${issue.expected}`}.`;
}
