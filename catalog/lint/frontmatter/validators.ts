import { Ajv2020, type ValidateFunction } from "ajv/dist/2020.js";
import frontmatterSchema from "../../../schema/frontmatter.schema.json" with { type: "json" };
import sidecarSchema from "../../../schema/sidecar.schema.json" with { type: "json" };

// The package's build replaces this module with the code that ajv generates here, so that lint starts sooner.

export const ajv = new Ajv2020({
  allErrors: true,
  verbose: true,
  allowUnionTypes: true,
  code: { source: true, esm: true },
})
  .addSchema(frontmatterSchema, "validateFrontmatter")
  .addSchema(sidecarSchema, "validateSidecar");

export const validateFrontmatter = ajv.getSchema("validateFrontmatter") as ValidateFunction;
export const validateSidecar = ajv.getSchema("validateSidecar") as ValidateFunction;
