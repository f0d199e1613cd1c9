// What a change does to the skills that rely on others.
import type { Skill } from "../../../schema/manifest.ts";
import { nameOf } from "../../../schema/names.ts";
import type { Change } from "../../lint/change.ts";
import { servedOf } from "../../lint/requirements.ts";
import { findMentions } from "../mentions.ts";
import { locateField, type Side } from "./side.ts";

export async function checkDependents(
  past: Side,
  present: Side,
): Promise<Pick<Change, "brokenRequirements" | "lostMentions">> {
  const [before, after] = [servedOf(past), servedOf(present)];
  const brokenRequirements: Change["brokenRequirements"] = [];
  for (const skill of after.skills) {
    const wasMet = new Set(before.requirementsOf(skill).flatMap(({ written, problem }) => (problem ? [] : written)));
    for (const { written, problem } of after.requirementsOf(skill)) {
      if (!problem || !wasMet.has(written)) continue;
      brokenRequirements.push({ at: await locateField(present, skill, "requires"), by: skill.id, written, problem });
    }
  }

  // An id changes when a namesake comes or goes, while the skill stays where it was.
  const paths = new Set(after.skills.map(({ id, path }) => `${nameOf(id)} ${path}`));
  const isGone = ({ id, path }: Skill) => !after.resolver.find(id) && !paths.has(`${nameOf(id)} ${path}`);
  const gone = new Set(before.skills.filter(isGone));
  const mentions = gone.size > 0 ? await findMentions(after.skills, present, before) : [];
  const lostMentions = mentions
    .filter(({ by, skill }) => gone.has(skill) && !before.requirementsOf(by).some(({ id }) => id === skill.id))
    .map(({ at, by, skill }) => ({ at, by: by.id, id: skill.id }));
  return { brokenRequirements, lostMentions };
}
