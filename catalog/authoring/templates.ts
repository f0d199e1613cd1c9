import { stringify } from "yaml";
import type { Config } from "../../schema/config.ts";
import { PLACEHOLDERS } from "../read/evals.ts";

type Settings = Pick<Config, "title" | "branch" | "history" | "package">;

const asYaml = (fields: object) => stringify(fields, { lineWidth: 0, version: "1.1" });

export function configText({ title, branch, history, package: url }: Settings): string {
  const packageLine = url ? asYaml({ package: url }) : "# package: git+https://example.com/skillquay.git#commit\n";
  return `${asYaml({ title, branch })}
# Past versions are published from here on. What was taken out earlier stays out.
${asYaml({ history })}
# Where the site's snippets get Skillquay. init writes it into the workflows too.
${packageLine}`;
}

export const PULL_REQUEST_TEMPLATE = `## What changes, and why

## How it was tried

One of the skill's examples, and what the agent then did:

## Before you ask for review

- [ ] The description says what the skill does and when to use it.
- [ ] A new skill has five examples in \`evals/evals.json\`, in a user's words.
- [ ] Each changed skill that has a version has a higher one.
- [ ] Each renamed or removed skill is listed in \`skillquay.yaml\`.
- [ ] Any new hook, server, script, source or waiver in the lint job's summary is explained above.
`;

interface SkillSettings {
  name: string;
  description?: string;
  author?: string;
  body?: string;
}

const DESCRIPTION_PROMPT = "Replace with a description of what this skill does and when to use it.";

export function skillText({ name, description = DESCRIPTION_PROMPT, author, body = outlineOf(name) }: SkillSettings) {
  const authorLine = author ? `  author: ${JSON.stringify(author)}\n` : "";
  return `---\n${asYaml({ name, description })}metadata:\n  version: "0.1.0"\n${authorLine}---\n\n${body}`;
}

function outlineOf(name: string): string {
  return `# ${name.charAt(0).toUpperCase()}${name.slice(1).replaceAll("-", " ")}

## Steps

1. Replace with the instructions: what the agent does, in order, and what it cannot know without being told.

## Check the result

Replace with the instructions for telling that the work is done.
`;
}

export const EVALS_FILE = "evals/evals.json";

/** One case to a line, which is easier to fill in than indented JSON. */
export function evalsText(
  examples: string[] = Array(5).fill(PLACEHOLDERS.example),
  unrelated: string[] = Array(2).fill(PLACEHOLDERS.unrelated),
) {
  const cases = [
    ...examples.map((prompt) => `    { "prompt": ${JSON.stringify(prompt)} }`),
    ...unrelated.map((prompt) => `    { "prompt": ${JSON.stringify(prompt)}, "should_trigger": false }`),
  ];
  return `{\n  "evals": [\n${cases.join(",\n")}\n  ]\n}\n`;
}

/** An empty catalog can be neither linted nor built, so a new one starts with a skill that it will need. */
export const FIRST_SKILL: SkillSettings = {
  name: "add-a-skill",
  description:
    "Adds a skill to this catalog by pull request. Use when asked to write, save or share a procedure as a skill.",
  body: `# Add a skill

Work in a checkout of this catalog's repository.

1. Run \`skillquay search "<the task>"\`. If a skill already covers the task, improve that one and raise its version.
2. Run \`skillquay new <name>\`, with a name of lower-case words joined by hyphens.
3. In its \`SKILL.md\`, write a description that says what the skill does and when to use it, in the words that
   people would ask with. Then write the steps, leaving out what an agent already knows.
4. In its \`evals/evals.json\`, write five requests that need the skill, as a busy user would type them, and two similar
   ones that it is not for. The five are what brings the skill up. Try another with \`skillquay search --explain\`.
5. Run \`skillquay lint\` on its folder, and fix what it reports.
6. Show the user the skill. If they agree, run \`skillquay submit <name>\` and give them the link that it prints.
`,
};

export const FIRST_SKILL_EVALS = evalsText(
  [
    "save this procedure as a skill",
    "turn these steps into a skill for the team",
    "turn our deploy runbook into a skill",
    "add a skill to the catalog for this runbook",
    "share this procedure with the team so every agent follows it",
  ],
  ["add a column to the users table", "open a pull request for this fix"],
);
