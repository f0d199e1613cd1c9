import type { Manifest, Skill } from "../../../schema/manifest.ts";
import { NAME_LENGTH, nameOf, toValidName } from "../../../schema/names.ts";
import { groupBy } from "../../base/collections.ts";
import { digestOf, hexOf } from "../../base/digest.ts";
import { normalRemote } from "../../base/repository-url.ts";

/** The catalog's address with a closing slash, against which paths resolve. */
export function baseUrlOf({ url }: Pick<Manifest, "url">): string | undefined {
  const parsed = URL.parse(url ?? "");
  return parsed ? parsed.origin + parsed.pathname.replace(/\/*$/, "/") : undefined;
}

export function titleOf(manifest: Manifest): string {
  const repository = normalRemote(manifest.repository ?? manifest.sources[0]?.repository ?? "");
  // Most such repositories are called just "skills", and only their owner tells them apart.
  const name = /[^/]+\/(agent-)?skills$|[^/]+$/i.exec(repository ?? "")?.[0];
  return manifest.title?.trim() || name || "Skills";
}

/** By id, a name for each skill that is valid and its own, for the channels that know no `/`. */
export function flatNames(skills: readonly Skill[], adapt = (name: string) => name): Map<string, string> {
  const plain = (id: string) => adapt(id === nameOf(id) ? id : toValidName(id));
  const names = new Map<string, string>();
  for (const [name, sharers] of groupBy(skills, ({ id }) => plain(id))) {
    for (const { id } of sharers) {
      const marked = `${toValidName(name.slice(0, NAME_LENGTH - 9))}-${hexOf(digestOf(id)).slice(0, 8)}`;
      names.set(id, sharers.length === 1 || id === name ? name : marked);
    }
  }
  return names;
}
