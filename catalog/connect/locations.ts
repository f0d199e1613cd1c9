import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { isInside, realPath } from "../base/disk-paths.ts";
import { UserError } from "../base/errors.ts";
import { findTarget, shownPath, type Target } from "../install/target.ts";
import { type McpAgent, mcpAgents, type SettingsLocation } from "./agents.ts";
import type { FileAddress } from "./files/settings-file.ts";

/** The project, or the user. In the home folder, a project's files would be the user's own. */
export function connectTarget(global: boolean | undefined): Target {
  const target = findTarget({ global });
  return target.root === realPath(homedir()) ? findTarget({ global: true }) : target;
}

export function addressOf(location: SettingsLocation, target: Target): FileAddress {
  const { root, global } = target;
  const path = global ? userPathOf(location, root) : join(root, location.project as string);
  const shown = shownPath(target, path);
  // A link can arrive by pull request.
  if (!global && !isInside(realPath(path), root)) {
    throw new UserError(`${shown} leads out of the project, through a link.`, "It was left as it is.");
  }
  return { path, shown, root, isPrivate: global };
}

function userPathOf({ user, movedBy }: SettingsLocation, home: string): string {
  const folder = movedBy && process.env[movedBy[0]];
  if (folder) return resolve(folder, movedBy[1]);
  const [start, ...rest] = user.split("/");
  return join(start === "~" ? home : appDataFolder(home), ...rest);
}

function appDataFolder(home: string): string {
  if (process.platform === "darwin") return join(home, "Library", "Application Support");
  if (process.platform === "win32") return process.env.APPDATA || join(home, "AppData", "Roaming");
  return process.env.XDG_CONFIG_HOME || join(home, ".config");
}

/** The agents that have files in the target, or that the user has set up. */
export function agentsInUse({ root }: Target): McpAgent[] {
  const home = realPath(homedir());
  return mcpAgents.filter(({ markers, servers }) => {
    const userFolder = dirname(userPathOf(servers, home));
    const paths = [root, home].flatMap((folder) => markers.map((marker) => join(folder, marker)));
    return paths.some(existsSync) || (userFolder !== home && existsSync(userFolder));
  });
}
