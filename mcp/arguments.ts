import type { Tool as ToolListing } from "@modelcontextprotocol/server";
import * as z from "zod";
import { UserError } from "../catalog/base/errors.ts";
import { argumentMeantBy, checkUnknownArgument } from "./argument-names.ts";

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

/** Models send a number or JSON as a string, and one item for a list. */
function coerce(schema: z.core.$ZodType | undefined, value: unknown): unknown {
  if (schema instanceof z.ZodOptional) return coerce(schema.unwrap(), value);
  if (schema instanceof z.ZodNumber) return typeof value === "string" && value.trim() ? Number(value) : value;
  if (schema instanceof z.ZodBoolean) return value === "true" || value === "false" ? value === "true" : value;
  if (schema instanceof z.ZodEnum) return typeof value === "string" ? value.trim().toLowerCase() : value;
  if (schema instanceof z.ZodString) return coerceString(value);
  if (schema instanceof z.ZodArray) {
    const parsed = fromJson(value);
    const items = Array.isArray(parsed) ? parsed : [value];
    return items.filter((item) => !isEmptyItem(item)).map((item) => coerce(schema.element, item));
  }
  return schema instanceof z.ZodObject ? coerceObject(schema, fromJson(value)) : value;
}

function coerceString(value: unknown): unknown {
  const single = Array.isArray(value) && value.length === 1 ? value[0] : value;
  return typeof single === "number" ? String(single) : single;
}

function coerceObject({ shape }: z.ZodObject, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const names = Object.keys(shape);
  const sent = Object.entries(value).map(([key, item]) => ({ key, item, name: argumentMeantBy(key, names) }));
  const known = sent.filter(({ name }) => name !== undefined);
  const coerced: Record<string, unknown> = {};
  for (const { key, item, name = "" } of known) {
    const isOptional = shape[name] instanceof z.ZodOptional;
    // Some hosts fill each absent argument with an empty value. An empty prompt, sent alone, is no such filler.
    const isFiller = isOptional && isEmpty(item) && !(name === "prompt" && known.length === 1);
    if (item === null || isFiller || (key !== name && name in coerced)) continue;
    coerced[name] = coerce(shape[name], item);
  }
  const missing = names.filter((name) => !(name in coerced));
  for (const { key, item, name } of sent) {
    if (name === undefined && !isEmpty(item)) checkUnknownArgument(key, names, missing);
  }
  return coerced;
}

/** No argument takes 0: pages, limits and ratings start at 1. */
function isEmpty(value: unknown): boolean {
  const parsed = fromJson(value);
  if (typeof parsed === "string") return parsed.trim() === "";
  return !parsed || (typeof parsed === "object" && Object.values(parsed).every(isEmptyItem));
}

const isEmptyItem = (item: unknown) => item === null || item === "";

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
