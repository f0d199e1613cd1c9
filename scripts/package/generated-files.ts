import { readFileSync } from "node:fs";
import { ruleReference } from "../../catalog/lint/rule-docs.ts";
import { jsonSchemaFiles } from "../../schema/json-schemas.ts";

/** The committed files that are generated, by path. A test fails when one is stale. */
export function generatedFiles(): Map<string, string> {
  const schemas = [...jsonSchemaFiles()].map(([name, text]) => [`schema/${name}`, text] as const);
  return new Map([...schemas, ["docs/rules.md", ruleReference(readFileSync("docs/rules.md", "utf8"))]]);
}
