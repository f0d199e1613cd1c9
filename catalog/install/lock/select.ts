import type { LockedSkill } from "../../../schema/lock.ts";
import { LOCK_FILE, nameOf, PACK_PREFIX, splitReference } from "../../../schema/names.ts";
import { didYouMean } from "../../base/did-you-mean.ts";
import { UserError } from "../../base/errors.ts";
import { pinOf } from "../../model/pins.ts";
import { type Failure, failure } from "../outcome.ts";
import type { Lock } from "./lock-file.ts";

/** The locked skills that an id or a pack means. As when installing, a skill comes before a pack of its name. */
export function lockedAs(skills: Lock["skills"], reference: string): Lock["skills"] {
  const name = splitReference(reference).id.toLowerCase();
  const skill = skills.get(name);
  if (!skill && name.includes(":") && !name.startsWith(PACK_PREFIX)) {
    return new Map([...skills].filter(([id, { plugin }]) => `${plugin?.toLowerCase()}:${nameOf(id)}` === name));
  }
  return new Map(
    skill ? [[name, skill]] : [...skills].filter(([, { pack }]) => pack === name.replace(PACK_PREFIX, "")),
  );
}

export function selectLocked(skills: Lock["skills"], references: readonly string[]) {
  const selected = new Map<string, LockedSkill>();
  const failures: Failure[] = [];
  for (const reference of references) {
    const meant = lockedAs(skills, reference);
    for (const [id, entry] of meant) selected.set(id, entry);
    if (meant.size > 0) continue;
    const name = splitReference(reference).id.toLowerCase();
    const hint = didYouMean(name, skills.keys()) ?? "If it was installed with --global or --dir, pass that again.";
    failures.push(failure(name, new UserError(`${name} is not in ${LOCK_FILE}.`, hint)));
  }
  return { selected, failures };
}

/** What a locked skill is held within. A digest holds the shared files too, even if it covers only the skill's own. */
export const requestIn = (entry: LockedSkill | undefined) =>
  entry?.requested?.startsWith("sha256:") ? pinOf(entry) : entry?.requested;
