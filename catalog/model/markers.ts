// The files that make a folder a skill.
import { SIDECAR_NAMES } from "../../schema/names.ts";
import { baseName } from "../base/paths.ts";

export const isSkillFile = (name: string) => name.toLowerCase() === "skill.md";
export const isSidecar = (name: string) => SIDECAR_NAMES.includes(name.toLowerCase());
export const isMarker = (name: string) => isSkillFile(name) || isSidecar(name);
export const isMarkerPath = (path: string) => isMarker(baseName(path));

/** Codex reads a skill's settings from a file of their own. */
export const isCodexSettings = ({ path }: { path: string }) => /^agents\/openai\.ya?ml$/i.test(path);
