import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { isInside, realPath } from "../base/disk-paths.ts";
import { attempt, UserError } from "../base/errors.ts";
import { findProgram } from "../base/programs.ts";
import { findTarget, shownPath, type Target } from "../install/target.ts";
import { namesIn } from "../tree/index.ts";
import { type McpAgent, mcpAgents, type SettingsLocation } from "./agents.ts";
import type { FileAddress } from "./files/settings-file.ts";

/** The project, or the user. In the home folder, a project's files would be the user's own. */
export function connectTarget(global: boolean | undefined): Target {
  const target = findTarget({ global });
  return target.root === realPath(homedir()) ? findTarget({ global: true }) : target;
}

export function addressOf(location: SettingsLocation, target: Target): FileAddress {
  const { root, global } = target;
  const path = pathOf(location, target);
  const shown = shownPath(target, path);
  // A link can arrive by pull request.
  if (!global && !isInside(realPath(path), root)) {
    throw new UserError(`${shown} leads out of the project, through a link.`, "It was left as it is.");
  }
  return { path, shown, root, isPrivate: global, hasLock: global && location.hasLock };
}

/** The same for two paths that lead to one file, through a symbolic or a hard link. */
export function fileIdOf(path: string): string {
  if (!existsSync(path)) return realPath(path);
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}

/** The agents that read the same servers, or run the same hooks, as this one. It is among them, in the table's order. */
export function agentsSharingWith(agent: McpAgent, target: Target, part: "servers" | "hook" = "servers"): McpAgent[] {
  function placeOf(each: McpAgent): string | undefined {
    const location = each[part];
    if (!location || !(target.global || location.project)) return undefined;
    // A broken path is reported when its own agent is connected.
    return attempt(() => `${fileIdOf(pathOf(location, target))} ${"key" in location ? location.key : location.event}`);
  }
  const own = placeOf(agent);
  return mcpAgents.filter((other) => other === agent || (own && placeOf(other) === own));
}

const pathOf = (location: SettingsLocation, { root, global }: Target) =>
  global ? userPathOf(location, root) : join(root, location.project as string);

function userPathOf({ user, movedBy, packagedAs }: SettingsLocation, home: string): string {
  const folder = movedBy && process.env[movedBy[0]];
  if (folder) return resolve(folder, movedBy[1]);
  const [start, ...rest] = user.split("/");
  const usual = join(start === "~" ? home : appDataFolder(home), ...rest);
  const ownAppData = packagedAs && appDataOfPackage(packagedAs, home);
  if (!ownAppData) return usual;
  // A packaged app falls back on the usual file. A new one of its own would hide the settings in that.
  const own = join(ownAppData, ...rest);
  return existsSync(usual) && !existsSync(own) ? usual : own;
}

function appDataOfPackage(prefix: string, home: string): string | undefined {
  if (process.platform !== "win32") return undefined;
  const packages = join(process.env.LOCALAPPDATA || join(home, "AppData", "Local"), "Packages");
  const name = namesIn(packages).find((each) => each.startsWith(prefix));
  return name && join(packages, name, "LocalCache", "Roaming");
}

function appDataFolder(home: string): string {
  if (process.platform === "darwin") return join(home, "Library", "Application Support");
  if (process.platform === "win32") return process.env.APPDATA || join(home, "AppData", "Roaming");
  return process.env.XDG_CONFIG_HOME || join(home, ".config");
}

/** The agents that have files in the target, or that the user has set up. */
export function agentsInUse({ root, global }: Target): McpAgent[] {
  const home = realPath(homedir());
  const inUse = mcpAgents.filter(({ markers, servers }) => {
    const userFolder = dirname(userPathOf(servers, home));
    const paths = [root, home].flatMap((folder) => markers.map((marker) => join(folder, marker)));
    return paths.some(existsSync) || (userFolder !== home && existsSync(userFolder));
  });
  // On a new machine, no agent has been started yet to leave a file.
  return inUse.length === 0 && global ? mcpAgents.filter(({ name }) => findProgram(name)) : inUse;
}
