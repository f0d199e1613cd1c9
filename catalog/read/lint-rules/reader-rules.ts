import { type DocumentedRule, skillText, withConfig, withFiles, withKeys } from "./examples.ts";

// What the reader itself reports: whatever it had to guess at, leave out or refuse.

export const unreadable: DocumentedRule = {
  id: "spec/unreadable",
  severity: "error",
  summary: "A skill, side-car, archive or folder cannot be read, or is past a limit.",
  explanation:
    "A skill that is empty, damaged or past a size limit is not served. A skill whose side-car alone is broken is " +
    "served without that side-car's fields.",
  examples: () => ({
    fires: [{ "tides/SKILL.md": "" }, { "tides.zip": "Not a zip." }],
    passes: [withFiles({ "empty.md": "" })],
  }),
};

export const frontmatter: DocumentedRule = {
  id: "spec/frontmatter",
  severity: "error",
  summary: "SKILL.md does not open with YAML frontmatter between two `---` lines.",
  explanation: "Most agents skip such a skill without a word. Skillquay serves it as best it can.",
  examples: () => ({
    fires: [{ "tides/SKILL.md": "Find the port." }, { "tides/SKILL.md": `\n${skillText()}` }],
    passes: ["Find the port.\n\n---\n\nRead its table."],
  }),
};

export const yaml: DocumentedRule = {
  id: "spec/yaml",
  severity: "error",
  summary: "The frontmatter or a side-car is not valid YAML.",
  explanation:
    "The usual cause is an unquoted value that contains `: `. Strict agents drop the skill. Skillquay tries once " +
    "more with the offending values quoted.",
  examples: () => ({
    fires: [withKeys("when_to_use: At sea: always")],
    passes: [withKeys('when_to_use: "At sea: always"')],
  }),
};

export const sharedName: DocumentedRule = {
  id: "spec/shared-name",
  severity: "error",
  summary: "Different skills have the same name.",
  explanation:
    "An agent can install only one of them. All are served, under ids qualified by folder (`billing/deploy`). " +
    "Identical copies count once and are no conflict, and neither are skills in different plugins.",
  examples: () => ({
    fires: [{ "a/tides/SKILL.md": skillText(), "b/tides/SKILL.md": skillText(undefined, "Ask.") }],
    passes: [{ "a/tides/SKILL.md": skillText(), "b/tides/SKILL.md": skillText() }],
  }),
};

export const linkLeftOut: DocumentedRule = {
  id: "portability/symlink",
  severity: "warning",
  summary: "A symbolic link is not followed.",
  explanation:
    "A link is followed only to what the source would itself publish: never outside it, into `.git`, to an " +
    "ignored or excluded file, or round in a loop.",
  examples: () => ({
    fires: [withFiles({ "ports.md": { symlink: "../../ports.md" } })],
    passes: [{ ...withFiles({ "ports.md": { symlink: "../ports.md" } }), "ports.md": "Brest" }],
  }),
};

export const submodule: DocumentedRule = {
  id: "portability/submodule",
  severity: "warning",
  summary: "A submodule's content is missing from git sources.",
  explanation:
    "Git sources do not fetch submodules. To serve that repository's skills, add it as an additional source.",
  examples: () => ({
    fires: [withFiles({ vendor: { submodule: true } })],
    passes: [{ ...withConfig("exclude: [vendor]"), vendor: { submodule: true } }],
  }),
};

export const leftOut: DocumentedRule = {
  id: "quality/left-out",
  severity: "warning",
  summary: "Something that may have been meant for the catalog is not published.",
  explanation:
    "Skillquay leaves out `.env` files other than examples, skills in fixture folders, an archive that has the " +
    "name of a folder skill or lies inside another, a file whose path is unsafe to write, a misnamed `SKILL.md.txt`, " +
    "a lower-case `skill.md` with no frontmatter, and a `skill.json` or `skill.yaml` of some other format. " +
    "A skill also loses the files that it has from one that is withdrawn or withheld.",
  examples: () => ({
    fires: [
      withFiles({ ".env": "PORT=1" }),
      {
        ...withConfig("withdrawn: { knots: Slips }"),
        "tides/knots/SKILL.md": skillText("name: knots\ndescription: Ties knots."),
      },
    ],
    passes: [withFiles({ ".env.example": "PORT=1" })],
  }),
};

export const readerRules = [unreadable, frontmatter, yaml, sharedName, linkLeftOut, submodule, leftOut];
