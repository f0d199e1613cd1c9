import * as z from "zod";
import { configSchema } from "./config.ts";
import { frontmatterSchema } from "./frontmatter.ts";
import { lockSchema } from "./lock.ts";
import { manifestFileSchema } from "./packed-manifest.ts";
import { sidecarSchema } from "./sidecar.ts";
import { usageCountsSchema } from "./usage-counts.ts";
import { usageLineSchema } from "./usage-log.ts";

const formats = {
  config: configSchema,
  frontmatter: frontmatterSchema,
  lock: lockSchema,
  manifest: manifestFileSchema,
  sidecar: sidecarSchema,
  usage: usageCountsSchema,
  "usage-log": usageLineSchema,
};

/** The text of each published JSON Schema, by file name. */
export function jsonSchemaFiles(): Map<string, string> {
  return new Map(
    Object.entries(formats).map(([name, schema]) => [
      `${name}.schema.json`,
      `${JSON.stringify(z.toJSONSchema(schema, { io: "input" }), null, 2)}\n`,
    ]),
  );
}
