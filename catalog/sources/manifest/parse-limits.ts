// A few megabytes of `{},` fill gigabytes when parsed, and again with zod's list of all that is wrong with them.
import { ZodArray, ZodObject, ZodOptional, type ZodType } from "zod";

/** A real manifest spends about 30 characters on each value. */
const MIN_CHARACTERS_PER_VALUE = 16;
const SPARE_VALUES = 1_000_000;

/** Whether JSON holds far more values than a manifest of its length would. */
export function isTooDense(json: string): boolean {
  if (json.length <= SPARE_VALUES) return false;
  let values = 0;
  let isInString = false;
  for (let index = 0; index < json.length; index++) {
    const character = json[index];
    if (character === "\\") index++;
    else if (character === '"') isInString = !isInString;
    else if (!isInString && (character === "," || character === "[" || character === "{")) values++;
  }
  return values > SPARE_VALUES + json.length / MIN_CHARACTERS_PER_VALUE;
}

/** As `schema.parse`, but a list is taken an item at a time, so that the first problem ends the work. */
export function parseFailFast<Value>(whole: ZodType<Value>, json: unknown, refuse: (problem: string) => Error): Value {
  function atOnce(schema: ZodType, value: unknown, at: PropertyKey[]): unknown {
    const { data, error } = schema.safeParse(value);
    if (!error) return data;
    throw refuse(`${[...at, ...(error.issues[0]?.path ?? [])].join(".")}: ${error.issues[0]?.message}`.slice(0, 300));
  }

  function inParts(schema: ZodType, value: unknown, at: PropertyKey[]): unknown {
    if (!isContainer(value)) return atOnce(schema, value, at);
    if (schema instanceof ZodOptional) return inParts(schema.unwrap() as ZodType, value, at);
    if (Array.isArray(value)) {
      if (!(schema instanceof ZodArray)) return atOnce(schema, value, at);
      return value.map((item, index) => inParts(schema.element as ZodType, item, [...at, index]));
    }
    if (!(schema instanceof ZodObject && Object.values(value).some(isContainer))) return atOnce(schema, value, at);
    const fields = Object.entries(schema.shape).map(([key, field]) => [key, inParts(field, value[key], [...at, key])]);
    return Object.fromEntries(fields.filter(([, field]) => field !== undefined));
  }

  return inParts(whole, json, []) as Value;
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
