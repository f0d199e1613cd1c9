import standaloneCode from "ajv/dist/standalone/index.js";
import type { Plugin } from "esbuild";
import { ajv } from "../../catalog/lint/frontmatter/validators.ts";

/** What libraries import and we never call. A command would parse it as it starts. */
const STUBS: [file: RegExp, contents: string][] = [
  // English is imported by its own path.
  [/zod[/\\]v4[/\\]locales[/\\]index\.js$/, "export {};"],
  // We name our own engine, so js-yaml and the one that runs JavaScript are never chosen.
  [/gray-matter[/\\]lib[/\\]engines\.js$/, "module.exports = {};"],
  // The SDK validates only the forms that a server asks its user to fill in. Its other validator is far smaller than ajv.
  [
    /server[/\\]dist[/\\]shimsNode\.mjs$/,
    `export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from "@modelcontextprotocol/server/validators/cf-worker";
    export { default as process } from "node:process";`,
  ],
];

export const withoutUnusedCode: Plugin = {
  name: "without-unused-code",
  setup(build) {
    for (const [filter, contents] of STUBS) build.onLoad({ filter }, () => ({ contents }));
  },
};

/** Bundles the compiled validators in place of ajv's compiler. */
export const precompiledValidators: Plugin = {
  name: "precompiled-validators",
  setup(build) {
    build.onLoad({ filter: /catalog[/\\]lint[/\\]frontmatter[/\\]validators\.ts$/ }, () => ({
      contents: standaloneCode(ajv, { validateFrontmatter: "validateFrontmatter", validateSidecar: "validateSidecar" }),
    }));
  },
};
