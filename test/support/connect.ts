import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import { parse as parseToml } from "@decimalturn/toml-patch";
import { parse as parseJson } from "jsonc-parser";
import { expect } from "vitest";
import { BIN, skillquay } from "./cli.ts";
import { folderOf, skillMd } from "./files.ts";
import { git } from "./git.ts";

export const FITTING_PROMPT = "Please rotate the expired API keys of the billing service in the vault.";
export const UNRELATED_PROMPT = "What is a good name for a grey cat?";

export const SKILLS = {
  "skills/rotate-keys/SKILL.md": skillMd("rotate-keys", {
    description: "Rotates expired or leaked API keys in the vault. Use when a service's keys must be replaced.",
    body: "# Steps\n\nIssue new API keys in the vault, deploy the service, then revoke the expired keys.\n",
  }),
  "skills/write-postmortem/SKILL.md": skillMd("write-postmortem", {
    description: "Writes a blameless postmortem with a timeline. Use after an incident.",
  }),
};

export const OTHER_PROMPT = "Predict the tides at the harbour from the tide tables for Friday.";
export const OTHER_SKILLS = {
  "skills/predict-tides/SKILL.md": skillMd("predict-tides", {
    description: "Predicts the tides at a harbour from tide tables. Use when planning to sail.",
  }),
};

const parsed = (path, text) => structuredClone(path.endsWith(".toml") ? parseToml(text) : parseJson(text));

function serversIn(path, text) {
  const settings = parsed(path, text);
  return settings.mcpServers ?? settings.mcp_servers ?? settings.servers;
}

/** Folders that together have `skillquay`, Node and the system's programs. */
export const pathWithCommand = () =>
  folderOf({ skillquay: { text: `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`, executable: true } }) +
  delimiter +
  process.env.PATH;

/** A user with a home folder and a checkout of their own, and none of the developer's settings. */
export function machineOf({ home: homeFiles = {}, project: projectFiles = SKILLS, env: more = {} } = {}) {
  const [home, project] = [folderOf(homeFiles), folderOf(projectFiles)];
  git(project, "init", "--quiet");
  const moved = [
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "COPILOT_HOME",
    "GEMINI_CLI_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "SKILLS_TOKEN",
  ];
  const unset = Object.fromEntries(moved.map((name) => [name, undefined]));
  const env = { ...unset, HOME: home, PATH: pathWithCommand(), ...more };
  const read = (path) => readFileSync(path.startsWith("~/") ? join(home, path.slice(2)) : join(project, path), "utf8");
  return {
    home,
    project,
    env,
    read,
    json: (path) => JSON.parse(read(path)),
    servers: (path) => serversIn(path, read(path)),
    hooks: (path) =>
      Object.values(parsed(path, read(path)).hooks)
        .flat()
        .flatMap((group) => group.hooks ?? group),
    /** The one entry of ours in a file. */
    entry(path) {
      const ours = Object.entries(serversIn(path, read(path))).filter(([name]) => name.startsWith("skills-"));
      expect(ours).toHaveLength(1);
      return ours[0][1];
    },
    connect: (args = [], options = {}) =>
      skillquay(["connect", ...args], { cwd: project, ...options, env: { ...env, ...options.env } }),
  };
}

/** Every file's text and every folder, apart from git's. */
export function snapshotOf(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).map((entry) => {
    const path = join(entry.parentPath, entry.name);
    return [relative(folder, path), entry.isFile() ? readFileSync(path, "utf8") : null];
  });
  return Object.fromEntries(entries.filter(([path]) => !/^\.git(\/|$)/.test(path)));
}
