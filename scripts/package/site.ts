// The site's part of dist/: its pages, compiled by Astro for the bundle to take in, and what browsers load.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { AstroIntegration, AstroUserConfig } from "astro";
import { build, type Plugin } from "esbuild";
import { digestOf, hexOf } from "../../catalog/base/digest.ts";

const COMPILED = resolve(".astro/compiled");
const ENTRY = resolve("site/render/astro.ts");
/** Marks an import of our own TypeScript, which is left for esbuild so that dist/ holds one copy of it. */
const OURS = "skillquay:";

type VitePlugin = NonNullable<NonNullable<AstroUserConfig["vite"]>["plugins"]>[number];

export interface CompiledSite {
  /** Puts the compiled pages in the place of site/render/astro.ts. */
  plugin: Plugin;
  /** The files that went into the pages and the assets. */
  inputs: string[];
}

export async function compileSite(): Promise<CompiledSite> {
  const inputs = await Promise.all([compileIfChanged(), bundleAssets()]);
  return { plugin: compiledPages, inputs: inputs.flat() };
}

const fromHere = (file: string) => relative(".", file).replaceAll(sep, "/");

async function bundleAssets(): Promise<string[]> {
  const { metafile } = await build({
    entryPoints: ["browser/early.ts", "browser/main.ts", "browser/reload.ts", "styles/site.css", "styles/icon.svg"],
    absWorkingDir: resolve("site"),
    outdir: resolve("dist/assets"),
    entryNames: "[name]-[hash]",
    loader: { ".woff2": "file", ".svg": "copy" },
    bundle: true,
    minify: true,
    target: "es2022",
    metafile: true,
  });
  return Object.keys(metafile.inputs).map((file) => fromHere(resolve("site", file)));
}

/** Astro takes most of the build's time, and its inputs seldom change. */
async function compileIfChanged(): Promise<string[]> {
  const templates = readdirSync("site", { recursive: true, encoding: "utf8" }).filter((path) =>
    path.endsWith(".astro"),
  );
  const sources = [
    fileURLToPath(import.meta.resolve("astro/package.json")),
    "scripts/package/site.ts",
    ENTRY,
    ...templates.map((path) => resolve("site", path)),
  ];
  const digest = digestOf(sources.map((file) => resolve(file) + readFileSync(file, "utf8")).join(""));
  const receipt = resolve(COMPILED, `${hexOf(digest)}.json`);
  if (!existsSync(receipt)) writeFileSync(receipt, JSON.stringify(await compilePages()));
  return JSON.parse(readFileSync(receipt, "utf8"));
}

async function compilePages(): Promise<string[]> {
  process.env.ASTRO_TELEMETRY_DISABLED = "1";
  // Astro would make up a key for server islands, which the site has none of, and no two builds would be the same.
  process.env.ASTRO_KEY = Buffer.alloc(32).toString("base64");
  const [astro, { passthroughImageService }] = await Promise.all([import("astro"), import("astro/config")]);
  const inputs: string[] = [];
  rmSync(COMPILED, { recursive: true, force: true });
  await astro.build({
    configFile: false,
    logLevel: "error",
    srcDir: "site",
    outDir: COMPILED,
    cacheDir: ".astro/cache",
    output: "server",
    adapter,
    compressHTML: true,
    image: { service: passthroughImageService() },
    vite: { ssr: { noExternal: true }, plugins: [leaveOursOut(inputs)] },
  });
  return inputs;
}

const adapter: AstroIntegration = {
  name: "skillquay",
  hooks: {
    "astro:config:done": ({ setAdapter }) =>
      setAdapter({
        name: "skillquay",
        entrypointResolution: "auto",
        serverEntrypoint: pathToFileURL(ENTRY),
        supportedAstroFeatures: { serverOutput: "stable" },
      }),
  },
};

function leaveOursOut(inputs: string[]): VitePlugin {
  return {
    name: "leave-ours-out",
    enforce: "pre",
    resolveId(source, importer) {
      if (!importer?.endsWith(".astro") || !/^\..*\.ts$/.test(source)) return undefined;
      return { id: OURS + fromHere(resolve(dirname(importer), source)), external: true };
    },
    renderChunk(_code, { moduleIds }) {
      inputs.push(...moduleIds.filter((id) => isAbsolute(id)).map(fromHere));
    },
  };
}

const compiledPages: Plugin = {
  name: "compiled-pages",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /\/astro\.ts$/ }, () => ({ path: resolve(COMPILED, "server/entry.mjs") }));
    onResolve({ filter: new RegExp(`^${OURS}`) }, ({ path }) => ({ path: resolve(path.slice(OURS.length)) }));
    onLoad({ filter: /\.astro[/\\]compiled[/\\]/ }, ({ path }) => ({
      contents: anonymous(readFileSync(path, "utf8")),
    }));
  },
};

/** Astro writes this folder's path into its output, which never uses it. */
function anonymous(code: string): string {
  const here = resolve(".");
  return code
    .replaceAll(`${pathToFileURL(here).href}/`, "file:///C:/skillquay/")
    .replaceAll(`"${here.replaceAll(sep, "/")}/`, '"/skillquay/');
}
