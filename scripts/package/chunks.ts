// esbuild makes a chunk for each set of `import()` calls that share some code, and Node spends longer on finding and
// linking a small file than on running it. Every command would start by loading some ninety of them.
import { resolve } from "node:path";
import type { Plugin } from "esbuild";

/** With all that they import, these are what any command needs to open a catalog from the cache and search it. */
const COMMON = [
  "catalog/sources/named-sources.ts",
  "catalog/sources/open-catalog.ts",
  "catalog/sources/tree/default-branch.ts",
  "catalog/sources/tree/open-tree.ts",
  "catalog/sources/tree/working-tree.ts",
  "catalog/base/retry.ts",
  "mcp/replies/prompt.ts",
];

/** Makes one chunk of the common code, by having each `import()` of our own modules load all of it. */
export const commonChunk: Plugin = {
  name: "common-chunk",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /\.ts$/ }, ({ kind, path, resolveDir }) =>
      kind === "dynamic-import" ? { path: resolve(resolveDir, path), suffix: "?lazy" } : undefined,
    );
    onLoad({ filter: /\.ts$/ }, ({ path, suffix }) => {
      if (!suffix) return undefined;
      const imports = COMMON.map((file) => `import ${JSON.stringify(resolve(file))};`);
      return { contents: `${imports.join("")} export * from ${JSON.stringify(path)};` };
    });
  },
};
