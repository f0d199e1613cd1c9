/** The part of a description that says what the skill is not for, up to the end of its sentence or bracket. */
const EXCLUSION = new RegExp(
  String.raw`(?:(?<=(?:^|[.;:—\n])[\s*-]{0,4})(?:(?:do not|don['’]t|never|not) (?:use|for|trigger|activate|invoke|load)|(?:skip|avoid)(?: it| this skill)? (?:for|when|if))|(?<=, |\bbut )(?:not|never) for|\b(?:should|must) not be used)\b.*?(?:\.(?=\s)|$)` +
    String.raw`|(?<=\()not for\b[^)]*`,
  "gis",
);

/** What a skill says that it is for, and what it says that it is not for. */
export function splitExclusions({ description, whenToUse }: { description: string; whenToUse?: string }) {
  const texts = whenToUse ? [description, whenToUse] : [description];
  return {
    purpose: texts.map((text) => text.replace(EXCLUSION, " ")).join("\n"),
    exclusions: texts.flatMap((text) => text.match(EXCLUSION) ?? []),
  };
}
