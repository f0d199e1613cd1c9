import type { Catalog } from "../../catalog/model/catalog.ts";
import { pinOf } from "../../catalog/model/pins.ts";
import type { Skill } from "../../schema/manifest.ts";

const PIN_LENGTH = "sha256:".length + 12;

/** A reference that gives this very content or an error, from any replica and after any refresh. */
export function pinned(skill: Skill): string {
  return `${skill.id}@${pinOf(skill).slice(0, PIN_LENGTH)}`;
}

/** A call, as a model can copy it. */
export function formatCall(tool: string, input: object): string {
  return `${tool} ${JSON.stringify(input)}`;
}

/** The shortest reference that means this release of the skill. */
export function referenceTo(catalog: Catalog, skill: Skill): string {
  return catalog.get(skill.id)?.digest === skill.digest ? skill.id : pinned(skill);
}
