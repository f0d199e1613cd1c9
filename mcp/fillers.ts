// Hosts and gateways fill what is absent with empty values. The SDK would refuse such a message, or drop it unanswered.

import { isObject, type JsonObject } from "../catalog/base/collections.ts";
import { attempt } from "../catalog/base/errors.ts";

/** A request, or a batch of them, without the fillers that the protocol's schemas do not allow. */
export function withoutFillers(message: unknown): unknown {
  if (Array.isArray(message)) return message.map((each) => (isObject(each) ? withoutFillers(each) : each));
  if (!isObject(message) || !("method" in message && "params" in message)) return message;
  const { params: sent, ...request } = message;
  if (!isObject(sent)) return isEmpty(sent) ? request : message;

  const { _meta, arguments: given, cursor, ...others } = sent;
  const params = withoutNulls(others);
  if (!isEmpty(cursor)) params.cursor = cursor;
  if (!isEmpty(_meta)) params._meta = isObject(_meta) ? withoutNulls(_meta) : _meta;
  const values = fromJson(given);
  if (isObject(values)) params.arguments = request.method === "prompts/get" ? asStrings(values) : values;
  else if (!isEmpty(values)) params.arguments = given;
  return { ...request, params };
}

function withoutNulls(object: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== null));
}

/** A prompt's arguments can only be strings. */
function asStrings(values: JsonObject): JsonObject {
  const given = Object.entries(values).filter(([, value]) => !isEmpty(value));
  return Object.fromEntries(
    given.map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]),
  );
}

/** No argument takes 0: pages, limits and ratings start at 1. */
export function isEmpty(value: unknown): boolean {
  const parsed = fromJson(value);
  if (typeof parsed === "string") return parsed.trim() === "";
  return !parsed || (typeof parsed === "object" && Object.values(parsed).every(isEmptyItem));
}

export const isEmptyItem = (item: unknown) => item === null || item === "";

/** The list or object that a string spells. Any other value stays as it is. */
export function fromJson(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  return attempt(() => JSON.parse(value)) ?? value;
}
