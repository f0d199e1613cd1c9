import type { Tool as ToolListing } from "@modelcontextprotocol/server";
import * as z from "zod";
import { isObject } from "../catalog/base/collections.ts";
import { UserError } from "../catalog/base/errors.ts";
import { argumentMeantBy, checkUnknownArgument } from "./argument-names.ts";
import { fromJson, isEmpty, isEmptyItem } from "./fillers.ts";

const MAX_ISSUES = 5;
const HOOK_ARGUMENTS = ["prompt", "server", "session"];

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
  if (schema instanceof z.ZodString) return coerceString(value);
  if (value === null || value === "null") return null;
  if (schema instanceof z.ZodNumber) return typeof value === "string" && value.trim() ? Number(value) : value;
  if (schema instanceof z.ZodBoolean) return value === "true" || value === "false" ? value === "true" : value;
  if (schema instanceof z.ZodEnum) return typeof value === "string" ? value.trim().toLowerCase() : value;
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
  if (!isObject(value)) return value;
  const names = Object.keys(shape);
  const sent = Object.entries(unwrapped(value)).map(([key, item]) => ({
    key,
    item,
    name: argumentMeantBy(key, names),
  }));
  // An object under another name is the host's own, such as an `input` that repeats the whole call.
  const known = sent.filter(({ key, item, name }) => name !== undefined && (name === key || !isObject(item)));
  const isFromHook = known.every(({ name = "" }) => HOOK_ARGUMENTS.includes(name));
  const coerced: Record<string, unknown> = {};
  for (const { key, item, name = "" } of known) {
    const meant = coerce(shape[name], item);
    // Some hosts fill each absent argument with an empty value. An empty prompt from a hook is no such filler.
    const mayBeAbsent = shape[name] instanceof z.ZodOptional && !(name === "prompt" && isFromHook);
    const isFiller = isEmpty(item) || meant === 0;
    if (meant === null || (isFiller && (mayBeAbsent || name in coerced))) continue;
    if (key === name || isEmpty(coerced[name])) coerced[name] = meant;
  }
  const missing = names.filter((name) => !(name in coerced));
  for (const { key, item, name } of sent) {
    if (name === undefined && !isEmpty(item)) checkUnknownArgument(key, names, missing);
  }
  return coerced;
}

/** Some gateways wrap the arguments once more. */
function unwrapped(value: Record<string, unknown>): Record<string, unknown> {
  const [key = "", ...others] = Object.keys(value);
  const inner = others.length === 0 && /^(arguments|args|input|params|parameters)$/.test(key) && fromJson(value[key]);
  return isObject(inner) ? inner : value;
}

const KINDS: Record<string, string> = { int: "a whole number", array: "a list", object: "an object" };

function explain(issue: z.core.$ZodIssue): string {
  const name = z.core.toDotPath(issue.path);
  if (issue.code === "invalid_value") return `${name} must be one of ${issue.values.join(", ")}.`;
  if (issue.code !== "invalid_type") return `${name}: ${issue.message}.`;
  if (issue.input === undefined) return `${name} is required.`;
  return `${name} must be ${KINDS[issue.expected] ?? `a ${issue.expected}`}.`;
}
