import { fetchableUrl } from "../../catalog/authoring/package-url.ts";
import { npxFrom, shellLine } from "../../catalog/base/shell.ts";
import { TARBALL_FILE } from "../../catalog/base/version.ts";
import { serverNameFor } from "../../catalog/connect/names.ts";
import { catalogIdOf } from "../../catalog/install/connected/catalog-id.ts";
import {
  canHostPlugins,
  MARKETPLACE_FILE,
  marketplaceName,
  pluginSource,
} from "../../catalog/publish/channels/marketplace.ts";
import { baseUrlOf, titleOf } from "../../catalog/publish/channels/names.ts";
import type { Manifest, Skill } from "../../schema/manifest.ts";
import { MANIFEST_FILE, toValidName } from "../../schema/names.ts";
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

/** The commands and settings that the site offers, filled in for one catalog. */
export class Snippets {
  readonly #manifest: Manifest;
  readonly #pluginNames: Map<string, string>;
  readonly #base: string;
  /** Where npm gets Skillquay. Without one, it must be on the PATH. */
  readonly packageUrl: string | undefined;
  /** The words that start Skillquay. */
  readonly program: string[];
  readonly manifestUrl: string;
  readonly tarballUrl: string;

  constructor(manifest: Manifest, pluginNames: Map<string, string>) {
    this.#manifest = manifest;
    this.#pluginNames = pluginNames;
    this.#base = shellSafeUrl(baseUrlOf(manifest) ?? UNKNOWN_ADDRESS);
    this.packageUrl = fetchableUrl(manifest.package ?? "");
    this.program = this.packageUrl ? npxFrom(this.packageUrl) : ["skillquay"];
    this.manifestUrl = this.#base + MANIFEST_FILE;
    this.tarballUrl = this.#base + TARBALL_FILE;
  }

  /** What to call the catalog's server in settings that are written by hand. */
  get serverName(): string {
    const manifest = this.#manifest;
    const location = baseUrlOf(manifest) ? this.manifestUrl : UNKNOWN_ADDRESS + toValidName(titleOf(manifest));
    return serverNameFor(catalogIdOf({ location }));
  }

  run(...words: string[]): string {
    return shellLine(...this.program, ...words);
  }

  /** For a skill, a version of one, or a pack. */
  install(reference: string): InstallMethod {
    const command = this.run("install", reference, "--from", this.manifestUrl, "--agent", "claude");
    return { name: "skillquay", label: "Skillquay", command };
  }

  /** Each way that works for this skill. */
  installMethods(
    skill: Skill,
    { suitsInstaller, hasScripts }: { suitsInstaller: boolean; hasScripts: boolean },
  ): InstallMethod[] {
    const methods = [this.install(skill.id)];
    if (suitsInstaller) {
      const command = shellLine("npx", "skills", "add", this.#base + skillPath(skill.id), "--agent", "claude-code");
      const note = `Needs Node.js 22.20 or later.${hasScripts ? ` ${RUN_BITS_WARNING}` : ""}`;
      methods.push({ name: "skills", label: "skills installer", command, note });
    }
    if (canHostPlugins(this.#base) && pluginSource(this.#manifest, skill)) {
      const plugin = `${this.#pluginNames.get(skill.id)}@${marketplaceName(this.#manifest)}`;
      const add = shellLine("claude", "plugin", "marketplace", "add", this.#base + MARKETPLACE_FILE);
      const command = `${add}\n${shellLine("claude", "plugin", "install", plugin)}`;
      methods.push({ name: "plugin", label: "Claude plugin", command, note: "Needs Claude Code 2.1.224 or later." });
    }
    return methods;
  }
}
