import { fetchableUrl } from "../../catalog/authoring/package-url.ts";
import { npxFrom, shellLine } from "../../catalog/base/shell.ts";
import { TARBALL_FILE } from "../../catalog/base/version.ts";
import { serverNameFor } from "../../catalog/connect/names.ts";
import { catalogIdOf } from "../../catalog/install/connected/catalog-id.ts";
import {
  canHostPlugins,
  MARKETPLACE_FILE,
  marketplaceName,
  pluginNames,
  pluginSource,
} from "../../catalog/publish/channels/marketplace.ts";
import { baseUrlOf, titleOf } from "../../catalog/publish/channels/names.ts";
import type { Manifest, Skill } from "../../schema/manifest.ts";
import { MANIFEST_FILE, toValidName } from "../../schema/names.ts";
import type { Analysis } from "../content/analysis.ts";
import { skillPath } from "../paths.ts";
import { shellSafeUrl, UNKNOWN_ADDRESS } from "./address.ts";

export interface InstallMethod {
  name: "skillquay" | "skills" | "plugin";
  label: string;
  command: string;
  /** What to know before running it. */
  note?: string;
}

const RUN_BITS_WARNING =
  "It drops run bits, so this skill's scripts may need chmod +x. Skillquay's own command keeps them.";

export type Snippets = ReturnType<typeof snippetsFor>;

/** The commands and addresses that the site offers, filled in for one catalog. */
export function snippetsFor(manifest: Manifest) {
  const base = shellSafeUrl(baseUrlOf(manifest) ?? UNKNOWN_ADDRESS);
  const manifestUrl = base + MANIFEST_FILE;
  // Without one, Skillquay must be on the PATH.
  const packageUrl = fetchableUrl(manifest.package ?? "");
  const plugins = pluginNames(manifest.skills);
  const run = (...words: string[]) => shellLine(...(packageUrl ? npxFrom(packageUrl) : ["skillquay"]), ...words);

  /** What to call the catalog's server in settings that are written by hand. */
  function serverName(): string {
    const location = baseUrlOf(manifest) ? manifestUrl : UNKNOWN_ADDRESS + toValidName(titleOf(manifest));
    return serverNameFor(catalogIdOf({ location }));
  }

  /** For a skill, a version of one, or a pack. */
  function install(reference: string): InstallMethod {
    const command = run("install", reference, "--from", manifestUrl, "--agent", "claude");
    return { name: "skillquay", label: "Skillquay", command };
  }

  /** Each way that works for this skill. */
  function installMethods(skill: Skill, { suitsInstaller, capabilities }: Analysis): InstallMethod[] {
    const methods = [install(skill.id)];
    if (suitsInstaller) {
      const command = shellLine("npx", "skills", "add", base + skillPath(skill.id), "--agent", "claude-code");
      const note = `Needs Node.js 22.20 or later.${capabilities.scripts.length > 0 ? ` ${RUN_BITS_WARNING}` : ""}`;
      methods.push({ name: "skills", label: "skills installer", command, note });
    }
    if (canHostPlugins(base) && pluginSource(manifest, skill)) {
      const plugin = `${plugins.get(skill.id)}@${marketplaceName(manifest)}`;
      const add = shellLine("claude", "plugin", "marketplace", "add", base + MARKETPLACE_FILE);
      const command = `${add}\n${shellLine("claude", "plugin", "install", plugin)}`;
      methods.push({ name: "plugin", label: "Claude plugin", command, note: "Needs Claude Code 2.1.224 or later." });
    }
    return methods;
  }

  return { packageUrl, manifestUrl, tarballUrl: base + TARBALL_FILE, serverName, run, install, installMethods };
}
