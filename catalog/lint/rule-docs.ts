import { groupBy } from "../base/collections.ts";
import { allFixes } from "./fixes/index.ts";
import type { Rule } from "./rule.ts";
import { allRules } from "./rules/index.ts";
import { LOWEST_FOR_REVIEW, POINTS_FOR_A_RULE, POINTS_FOR_RUNNING } from "./score.ts";

const INTRODUCTION = `# Lint rules

<!-- Generated from catalog/lint/rules by npm run generate. -->

\`skillquay lint\` fails on errors, and with \`--strict\` on warnings too. A skill with a \`safety/\` error is also withheld
from every channel. A rule reports at most ten findings for a file, and the last of them counts the rest, up to 2,000.

## Severities and waivers

\`\`\`yaml
# skillquay.yaml
rules:
  quality/broken-link: error   # error, warning or off
  quality/oversized-body: off
waivers:
  - rule: safety/download-and-run
    path: skills/dev-setup/    # a pattern, as in .gitignore
    reason: Our own installer, from our own host.
\`\`\`

Raising a \`safety/\` rule to \`error\` makes it withhold skills too. Only the first source's config can lower or waive a
\`safety/\` error.

## What \`--fix\` does

It fixes only what has one right answer, and prints each change. Every other byte stays: line ends, a byte order mark,
comments and the file's mode. A change that would alter a skill's id, description, catalog fields or instructions is not
made. Archives, waived findings and rules that are off are left alone.

## Safety score

\`lint --format json\` and the site give each skill a score. It starts at 100. Each \`safety/\` rule that warns after
waivers costs ${POINTS_FOR_A_RULE} points, however often it does. A skill that [runs something](gate.md#what-counts-as-running) loses
${POINTS_FOR_RUNNING.automatically} more for hooks or servers, or else ${POINTS_FOR_RUNNING["on request"]} for scripts, tasks, packages, agents or commands.

| Level | Score | Findings |
| --- | --- | --- |
| \`clean\` | 100 | None, and it runs nothing. |
| \`review\` | ${LOWEST_FOR_REVIEW} or more | A few warnings, or something that runs. |
| \`risky\` | ${POINTS_FOR_A_RULE} or more | More than that. |
| \`blocked\` | 0 | An error. |

## What a pattern scan cannot promise

The \`safety/\` rules read every file that could be text, frontmatter and side-cars included, in UTF-8 or UTF-16 and past
stray bytes. They know the common spellings of each harm, nearly all in English, and pass a command that the text around
it warns against. They do not follow variables, unpack archives among a skill's files, read images, see through
look-alike letters, or understand prose, so an author who wants to get past them can. A score of 100 means that nothing
known was found. It does not replace review.

The secret patterns are Skillquay's own because secretlint 12, with its recommended preset, took 0.6 s of CPU for 1,000
skills, against 0.07 s for these and about 1 s allowed for the whole of lint.

## On public skills

Each of the 2,802 skills measured is a \`SKILL.md\` without its other files, so most links in them are rightly broken.

| Finding | Skills | Share |
| --- | --- | --- |
| A \`safety/\` error | 0 | 0% |
| A \`safety/\` warning | 16 | 0.6% |
| Any error (nearly all \`spec/metadata\`) | 292 | 10.4% |
| Any finding but the two link rules | 344 | 12.3% |
| Any finding | 1,477 | 52.7% |

By a model's labels, 12 of the 16 download and run an installer, and the other 4 only quote a harmful command.

## How many findings are worth acting on

Every finding of \`skillquay lint\` on ten public repositories was model-labelled by one question: would a maintainer
who publishes this catalog change a file because of it? A waiver does not count. The rules were tuned on all ten.

- **First five:** anthropics/skills at 9d2f1ae, anthropics/knowledge-work-plugins at 5267cf7,
  coreyhaines31/marketingskills at c21a984, obra/superpowers at 44c9b2d and wshobson/agents at 367cb6a.
- **Second five:** addyosmani/agent-skills at 103124b, anthropics/claude-plugins-official at ed58a67, dotnet/skills at
  1b8f2aa, getsentry/skills at 6abccd6 and mattpocock/skills at ed37663.

| Rule | Worth acting on, first five | Second five |
| --- | --- | --- |
| \`quality/broken-link\` | 31 of 36 | 0 of 10 |
| \`spec/name-folder\` | 15 of 15 | 1 of 1 |
| \`spec/name\`, \`spec/description\`, \`portability/yaml-form\` | 13 of 13 | 1 of 1 |
| \`quality/oversized-body\` | 3 of 4 | |
| \`quality/template-text\` | 2 of 2 | |
| \`quality/escaping-link\` | | 2 of 2 |
| \`quality/left-out\` | | 0 of 2 |
| \`safety/download-and-run\` | 0 of 6 | 0 of 4 |
| Other \`safety/\` warnings | 0 of 1 | 0 of 9 |
| All | 64 of 77 | 4 of 29 |

Six of the 64 are doubtful: three are about an unused template, and three about length. The second five have few real
faults, so what is left there is mostly vendors' installers, quoted attacks, and one skill whose scripts are kept elsewhere.
`;

/** The text of docs/rules.md. */
export function ruleReference(): string {
  const groups = groupBy(allRules, ({ id }) => id.slice(0, id.indexOf("/")));
  const sections = [...groups].map(([group, rules]) =>
    [`## ${group}/`, tableOf(rules), ...rules.map(sectionOf)].join("\n\n"),
  );
  return `${[INTRODUCTION.trimEnd(), ...sections].join("\n\n")}\n`;
}

function tableOf(rules: Rule[]): string {
  const rows = rules.map(
    ({ id, severity, summary }) => `| [${id}](#${id.replace("/", "")}) | ${severity} | ${summary} |`,
  );
  return ["| Rule | Default | Reports |", "| --- | --- | --- |", ...rows].join("\n");
}

function sectionOf(rule: Rule): string {
  const fixes = allFixes.filter((fix) => fix.rule === rule).map(({ does }) => `\`--fix\` ${does}`);
  return [`### ${rule.id}`, `${rule.summary} ${rule.explanation}`, ...fixes].join("\n\n");
}
