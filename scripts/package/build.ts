// Builds dist/: the command line and the library as a few lazily loaded bundles, which start far sooner than their many modules.
import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { digestOf } from "../../catalog/base/digest.ts";
import { packAhead } from "../../catalog/publish/pack-copy.ts";
import { commonChunk } from "./chunks.ts";
import { licenceNotices } from "./licences.ts";
import { compileSite } from "./site.ts";
import { precompiledValidators, withoutUnusedCode } from "./unused.ts";

const BANNER = `import { createRequire as createBundleRequire } from "node:module";
const require = createBundleRequire(import.meta.url);`;

/** A hash of all that can change what is derived from a skill: our source, and the exact versions of our libraries. */
function sourceHash(): string {
  const sources = ["schema", "catalog", "site"].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((path) => /\.(ts|astro)$/.test(path) && !path.endsWith(".test.ts"))
      .map((path) => join(folder, path)),
  );
  return digestOf(["package-lock.json", ...sources.sort()].map((file) => readFileSync(file, "utf8")).join(""));
}

rmSync("dist", { recursive: true, force: true });
const site = await compileSite();
const { metafile } = await build({
  entryPoints: { skillquay: "scripts/cli/main.ts", index: "index.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  external: ["pagefind"],
  // The same code as ES modules, which link directly, and without a look at process.env for every token.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  minifyWhitespace: true,
  minifySyntax: true,
  sourcemap: true,
  sourcesContent: false,
  legalComments: "none",
  banner: { js: BANNER },
  define: { SKILLQUAY_BUILD: JSON.stringify(sourceHash()) },
  plugins: [commonChunk, site.plugin, precompiledValidators, withoutUnusedCode],
  metafile: true,
});
// The library's types name no other file, so that one is all that is read.
const declare = [
  "--ignoreConfig",
  "--noCheck",
  "--noResolve",
  "--declaration",
  "--emitDeclarationOnly",
  "--outDir",
  "dist",
];
execFileSync(process.execPath, ["node_modules/@typescript/native/bin/tsc", ...declare, "index.ts"], {
  stdio: "inherit",
});
chmodSync("dist/skillquay.js", 0o755);
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licenceNotices([...Object.keys(metafile.inputs), ...site.inputs]));
packAhead(".");
