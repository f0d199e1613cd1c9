import { stringify } from "yaml";
import type { Config } from "../../schema/config.ts";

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

A prompt that should find the skill, and what the agent then did:

## Before you ask for review

- [ ] The description says what the skill does and when to use it.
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
  return `---\n${asYaml({ name, description })}metadata:\n  version: "0.1.0"\n${authorLine(author)}---\n\n${body}`;
}

function authorLine(author: string | undefined): string {
  return author ? `  author: ${JSON.stringify(author)}\n` : "";
}

function outlineOf(name: string): string {
  return `# ${name.charAt(0).toUpperCase()}${name.slice(1).replaceAll("-", " ")}

## Steps

1. Replace with the instructions: what the agent does, in order, and what it cannot know without being told.

## Check the result

Replace with the instructions for telling that the work is done.
`;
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
4. Run \`skillquay lint\` on its folder, and fix what it reports.
5. Show the user the skill. If they agree, run \`skillquay submit <name>\` and give them the link that it prints.
`,
};
