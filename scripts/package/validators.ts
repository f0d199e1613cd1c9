import standaloneCode from "ajv/dist/standalone/index.js";
import type { Plugin } from "esbuild";
import { ajv } from "../../catalog/lint/frontmatter/validators.ts";

/** Bundles the compiled validators in place of ajv's compiler. */
export const precompiledValidators: Plugin = {
  name: "precompiled-validators",
  setup(build) {
    build.onLoad({ filter: /catalog[/\\]lint[/\\]frontmatter[/\\]validators\.ts$/ }, () => ({
      contents: standaloneCode(ajv, { validateFrontmatter: "validateFrontmatter", validateSidecar: "validateSidecar" }),
    }));
  },
};
