// Used by the build and in the browser. An id can change, or pass to another skill, so a saved skill needs more.
import type { Skill } from "../../schema/manifest.ts";
import { hashOf } from "./badge.ts";

export interface Identity {
  /** Its id, then its former ids. */
  ids: string[];
  uid?: string;
  /** Of its description. Outside git, or after history is rewritten, only this tells namesakes apart. */
  hash?: number;
}

export function identityOf({ id, formerIds = [], uid, description }: Skill): Identity {
  return { ids: [id, ...formerIds], uid, hash: hashOf(description) };
}

/** The one of today's skills that was saved. */
export function findSaved(saved: Identity, skills: readonly Identity[]): Identity | undefined {
  const [id = ""] = saved.ids;
  const sameId = skills.filter(({ ids }) => ids.includes(id));
  const mayBeIt = ({ uid }: Identity) => !uid || !saved.uid;
  const hasOtherScope = ({ ids: [other = ""] }: Identity) => other.endsWith(`/${id}`) || id.endsWith(`/${other}`);
  const namesakes = [...sameId, ...skills.filter(hasOtherScope)];
  return (
    [...sameId, ...skills].find(({ uid }) => uid && uid === saved.uid) ??
    namesakes.find((skill) => skill.hash === saved.hash && (mayBeIt(skill) || sameId.includes(skill))) ??
    sameId.find((skill) => mayBeIt(skill) || skill.ids[0] !== id)
  );
}
