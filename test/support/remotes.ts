import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sirv from "sirv";
import { afterEach, beforeEach, vi } from "vitest";
import { openCatalog } from "../../catalog/sources/open-catalog.ts";
import { tempFolder } from "./files.ts";
import { listen } from "./http.ts";

export const TOKEN = "s3cret-value-4711";

export const open = (location, spec = {}, options = {}) => openCatalog([{ location, ...spec }], options);

/** Gives each test an empty cache, and undoes what it does to the environment. */
export function isolateEachTest() {
  beforeEach(() => void vi.stubEnv("SKILLQUAY_CACHE_DIR", tempFolder()));
  afterEach(() => vi.unstubAllEnvs());
}

export const cache = (area = "") => join(process.env.SKILLQUAY_CACHE_DIR, area);

export const cachedFiles = () =>
  readdirSync(cache(), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));

export function setGitConfig(...pairs) {
  vi.stubEnv("GIT_CONFIG_COUNT", String(pairs.length));
  for (const [index, [key, value]] of pairs.entries()) {
    vi.stubEnv(`GIT_CONFIG_KEY_${index}`, key);
    vi.stubEnv(`GIT_CONFIG_VALUE_${index}`, value);
  }
}

/** A host with its own copy of a built catalog. `intercept` answers in its place by returning something. */
export async function hostCopyOf(built, intercept = () => {}) {
  const folder = tempFolder();
  cpSync(built, folder, { recursive: true });
  const files = sirv(folder, { dev: true, etag: true });
  const requests = [];
  const host = await listen((request, response) => {
    requests.push({ request, response });
    if (!intercept(request, response)) files(request, response);
  });
  const file = join(folder, "manifest.json");
  const manifest = JSON.parse(readFileSync(file, "utf8"));
  const edit = (change) => writeFileSync(file, JSON.stringify(change(manifest) ?? manifest));
  return { ...host, origin: host.url, url: `${host.url}/manifest.json`, folder, manifest, edit, requests };
}
