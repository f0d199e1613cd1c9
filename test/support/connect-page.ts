import { exec, execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import which from "which";
import { machineOf } from "./connect.ts";
import { folderOf } from "./files.ts";

/** An empty home, with Node, npm and a `claude` that was never started. npm keeps this machine's registry and cache. */
export function newMachine() {
  const folder = folderOf({ claude: { text: "#!/bin/sh\n", executable: true } });
  symlinkSync(process.execPath, join(folder, "node"));
  symlinkSync(which.sync("npm"), join(folder, "npm"));
  const setting = (key) => execFileSync("npm", ["config", "get", key], { encoding: "utf8" }).trim();
  const PATH = [folder, "/usr/bin", "/bin"].join(delimiter);
  const env = { PATH, npm_config_userconfig: setting("userconfig"), npm_config_cache: setting("cache") };
  return machineOf({ project: {}, env: { ...env, npm_config_audit: "false" } });
}

/** Runs the first line of a hosted site's Connect page. */
export function runConnectLine(site, { env, project }) {
  const line = /<code>(npm install .*?)<\/code>/.exec(site.read("connect/index.html"))[1].replaceAll("&amp;", "&");
  return promisify(exec)(line, { cwd: project, env: { ...process.env, ...env } });
}
