import { exec, execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import which from "which";
import { machineOf } from "./connect.ts";
import { tempFolder } from "./files.ts";

/** A user with Node and npm, and no Skillquay. npm keeps this machine's registry and cache. */
export function machineWithNode(home) {
  const folder = tempFolder();
  symlinkSync(process.execPath, join(folder, "node"));
  symlinkSync(which.sync("npm"), join(folder, "npm"));
  const setting = (key) => execFileSync("npm", ["config", "get", key], { encoding: "utf8" }).trim();
  const PATH = [folder, "/usr/bin", "/bin"].join(delimiter);
  const env = { PATH, npm_config_userconfig: setting("userconfig"), npm_config_cache: setting("cache") };
  return machineOf({ home, project: {}, env: { ...env, npm_config_audit: "false" } });
}

/** Runs the first line of a hosted site's Connect page. */
export function runConnectLine(site, { env, project }) {
  const line = /<code>(npm install .*?)<\/code>/.exec(site.read("connect/index.html"))[1].replaceAll("&amp;", "&");
  return promisify(exec)(line, { cwd: project, env: { ...process.env, ...env } });
}
