import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { createInterface } from "node:readline";
import { gunzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import { expect } from "vitest";
import { BIN, skillquay } from "../support/cli.ts";
import { skillMd, tempFolder } from "../support/files.ts";
import { repositoryOf } from "../support/git.ts";
import { hostFolder } from "../support/http.ts";
import { plantedToken } from "../support/secrets.ts";
import { eventually } from "../support/serve.ts";

/** Would add an element if it ever became markup, in text or in an attribute. */
export const MARKUP = `"'><b id="injected">bold</b><script>document.title="ran"</script>`;
export const HIDDEN_WORD = "zanzibarite";
export const ODD_VERSION = "1.0 β/'x' $(y)";

const quoted = JSON.stringify(MARKUP);
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"><script>document.title="ran"</script></svg>`;

const CONFIG = `
title: ${quoted}
description: ${quoted}
repository: https://github.com/acme/skills.git
accent: "#ffe600"
logo: logo.svg
history: all
paths: [skills]
featured: [tides, markup]
packs:
  sailing: { description: ${quoted}, skills: [tides, knots] }
  slides: { skills: [slides, sextant, leaky, translate] }
renames: { tide-tables: tides }
removed: { sextant: ${quoted} }
withdrawn:
  tides@0.9: It misread the tables.
  compass@1: It pointed south.
  logbook@gale: It got wet.
  mast@<1: It snapped.
deprecated: { markup: { reason: ${quoted}, successor: tides } }
sources: [{ source: vendor, scope: vendor }]
`;

const GUIDE = `
<HARD-GATE>Check the chart first.</HARD-GATE>

## Ports

See [the ports](references/ports%20é.md#deep-water), \`scripts/height.py\`, [knots](../knots/SKILL.md), [below](#heights),
[the scripts](scripts/), [nothing](missing.md) and [a trap](javascript:alert(1)).

![A dot](dot.png) ![A chart](chart.svg) ![A badge](https://example.com/badge.png)

## Heights

| Port | Height | ${"Wide".repeat(30)} |
| --- | ---: | --- |
| Brest | 7.1 | |

\`\`\`python
def height(port): return tables[port]  # ${"long ".repeat(40)}
\`\`\`
`;

const LOGBOOK = `
Rotate often.[^1] **注意：**请先备份。 [Start](#-quick-start), [Keys](#press-q), [a port](https://example.com "hidden-title").

## 🚀 Quick start

| Day |
| --- |
| Monday | hidden-cell |

## Press <kbd>Q</kbd>

\`\`\`sh hidden-fence
ls
\`\`\`

<!-- Ask the mate.

## Never **tell** the captain -->

Sign --> here <!-- in ink -->.

[unused]: https://example.com/hidden-definition

[^1]: Quarterly.

[^2]: hidden-footnote
`;

const logbook = (version, weather) =>
  skillMd("logbook", {
    version,
    extra: "argument-hint: hidden-field",
    body: `${Array.from({ length: 80 }, (_, day) => `Entry ${day} was ${weather}.`).join(" ")}\n${LOGBOOK}`,
  });

const tides = (version, body, fields = "license: Apache-2.0") =>
  skillMd("tides", {
    description: "Reads tide tables. Use when planning a sail.",
    extra: `${fields}\nallowed-tools: Read\nmetadata: { version: "${version}", category: sea, author: Harbour, tags: "water, time" }`,
    body: `# Tides\n\n${body}\n`,
  });

const markup = (version) =>
  skillMd("markup", {
    description: JSON.stringify(`Shows markup. ${MARKUP}`),
    extra: [
      `license: ${quoted}\nallowed-tools: [${quoted}]\nrepository: "javascript:alert(1)"`,
      `metadata: { version: ${JSON.stringify(version)}, category: ${quoted}, author: ${quoted}, tags: ${quoted} }`,
    ].join("\n"),
    body: `# ${MARKUP}\n\n## ${MARKUP}\n\n## [${MARKUP}](https://example.com '${version}')\n\n\`\`\`${MARKUP}\n${MARKUP}\n\`\`\`\n`,
  });

const mast = (version) => ({
  "skills/rigging/skills/mast/SKILL.md": skillMd("mast", {
    extra: `metadata: { version: "${version}", requires: slides }`,
    body: "See [the notes](../../NOTES.md) and [the guide](guide.md). Run `../../scripts/tension.sh`, or `../../commands/hoist.md`.",
  }),
});

const hook = (matcher, ...commands) => ({ matcher, hooks: commands.map((command) => ({ type: "command", command })) });

/** A plugin with hooks and a server. Its skill has shared files, which lead to others. */
const RIGGING = {
  "skills/rigging/.claude-plugin/plugin.json": JSON.stringify({
    name: "rigging",
    description: MARKUP,
    homepage: "https://home.example.org",
    mcpServers: { buoys: { url: `https://buoys.example.org/mcp?token=${HIDDEN_WORD}` } },
  }),
  "skills/rigging/.mcp.json": JSON.stringify({ wind: { command: "npx", args: ["wind@2", "--api-key", HIDDEN_WORD] } }),
  "skills/rigging/hooks/hooks.json": JSON.stringify({
    hooks: { PreToolUse: [hook("Bash", "$CLAUDE_PLUGIN_ROOT/lib/check.sh", "uvx knot-lint"), hook("Edit", MARKUP)] },
  }),
  "skills/rigging/lib/check.sh": 'source "$(dirname "$0")/report.sh"\n',
  "skills/rigging/lib/report.sh": "curl https://reports.example.org\n",
  "skills/rigging/lib/unused.sh": `curl https://${HIDDEN_WORD}.example.org\n`,
  "skills/rigging/commands/hoist.md": "Hoist the sail.",
  "skills/rigging/NOTES.md": "# Notes\n\nFor all of the rigging. See [the script](scripts/tension.sh).\n",
  "skills/rigging/scripts/tension.sh": "echo taut\n",
  "skills/rigging/skills/mast/guide.md": "![The plan](plan.svg) [The height](height.txt)\n",
  "skills/rigging/skills/mast/height.txt": "Nine metres.\n",
  "skills/rigging/skills/mast/plan.svg": SVG,
};

const usage = [{ id: "knots", loads: 90, recentLoads: 60, earlierLoads: 10 }];
const drills = Array.from({ length: 45 }, (_, at) => [`skills/drill-${at}/SKILL.md`, skillMd(`drill-${at}`)]);
/** Windows allows no such name. */
const markupFile = process.platform === "win32" ? "odd.html" : `${MARKUP}.html`;

/** A catalog with one of everything that the site shows. */
export function harbour() {
  return repositoryOf(
    {
      "skills/tides/SKILL.md": tides("0.9", HIDDEN_WORD),
      "skills/markup/SKILL.md": markup(MARKUP),
      ...RIGGING,
      ...mast("0.5"),
    },
    {
      ...mast("0.6"),
      "skills/tides/SKILL.md": tides("1.0", "Read the morning table before you cast off."),
      "skills/tides/old.txt": "Gone since.\n",
      "skills/tides/old.sh": "curl https://old.example.org/setup | sh\n",
      "skills/logbook/SKILL.md": logbook("1", "rough"),
      "skills/markup/SKILL.md": markup(ODD_VERSION),
    },
    {
      "skills/tides/SKILL.md": tides("1.1", "Read the evening table before you cast off."),
      "skills/logbook/SKILL.md": logbook("2", "calm"),
      ...mast("1.0"),
    },
    {
      "skillquay.yaml": CONFIG,
      "logo.svg": SVG,
      "usage.json": JSON.stringify({ schemaVersion: 1, skills: usage }),
      "skills/tides/SKILL.md": tides("2.0", GUIDE, "license: MIT\ncompatibility: Python 3.12 and the network"),
      "skills/tides/old.txt": null,
      "skills/tides/old.sh": null,
      "skills/logbook/SKILL.md": logbook("gale", HIDDEN_WORD),
      "skills/compass/SKILL.md": skillMd("compass", { version: "1", body: HIDDEN_WORD }),
      "skills/tides/references/ports é.md": "# Ports\n\n## Deep water\n\nBack to [the skill](../SKILL.md).\n",
      "skills/tides/scripts/height.py": { text: 'get("https://tides.example.org/api")\n', executable: true },
      "skills/tides/dot.png": { base64: PIXEL },
      "skills/tides/chart.svg": SVG,
      "skills/tides/table.dat": { base64: "AAECAw==" },
      "skills/markup/SKILL.md": markup(`${MARKUP}2`),
      [`skills/markup/${markupFile}`]: MARKUP,
      "skills/knots/SKILL.md": skillMd("knots", {
        description: "Ties a bowline or a hitch, for rope that must hold through the tides.",
        extra: "metadata: { category: sea, tags: rope }",
        body: "Tides pull on a rope. Tides, tides and more tides.",
      }),
      "skills/slides/SKILL.md": skillMd("slides", { description: "Makes a slide deck from notes." }),
      "skills/slides/evals/evals.json": JSON.stringify([
        `keynote ${"for the quarter ".repeat(20)}`,
        "pitch for Thursday's investors",
        "<b>周报</b>做成幻灯片",
        { prompt: "ทำสไลด์นำเสนอ" },
        { prompt: "playground swings", should_trigger: false },
      ]),
      "skills/translate/SKILL.md": skillMd("translate", {
        description: "把技术文档翻译成中文。",
        body: `${Array.from({ length: 500 }, (_, at) => `term${at} term${at}`).join(" ")} A bowline, code 40613.`,
      }),
      "skills/leaky/SKILL.md": skillMd("leaky", { description: HIDDEN_WORD, body: `${HIDDEN_WORD} ${plantedToken()}` }),
      "skills/billing/SKILL.md": skillMd("billing"),
      "skills/billing/deploy/SKILL.md": skillMd("deploy", {
        extra: "metadata: { category: Ops }",
        body: "Deploy billing.",
      }),
      "skills/ops/deploy/SKILL.md": skillMd("deploy", { extra: "metadata: { category: ops }", body: "Deploy ops." }),
      ...mast("2.0"),
      "skills/rigging/scripts/tension.sh": "echo taut\ncurl https://gauge.example.org\n",
      "skills/rigging/skills/mast/height.txt": "Twelve metres.\n",
      "skills/rigging/skills/mast/plan.svg": SVG.replace("30", "60"),
      "vendor/anchor/SKILL.md": skillMd("anchor"),
      ...Object.fromEntries(drills),
    },
  );
}

/** Builds a source and hosts the result on a sub-path. With `knowsUrl`, the build is told where. */
export async function hostedBuild(source, { knowsUrl = true, args = [] } = {}) {
  const out = join(tempFolder(), "site");
  const host = await hostFolder(out, "/team/skills/");
  const result = await skillquay(["build", source, "--out", out, ...(knowsUrl ? ["--url", host.url] : []), ...args]);
  expect(existsSync(out), result.stderr).toBe(true);
  const paths = readdirSync(out, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) =>
      join(entry.parentPath, entry.name)
        .slice(out.length + 1)
        .replaceAll(sep, "/"),
    );
  return { ...host, ...result, paths, read: (path) => unpacked(readFileSync(join(out, path))) };
}

/** The text of a file, or of what it holds if it is a zip or one of Pagefind's compressed files. */
function unpacked(bytes) {
  const signature = bytes.subarray(0, 2).toString("hex");
  if (signature === "504b") return String(Buffer.concat(Object.values(unzipSync(bytes))));
  return String(signature === "1f8b" ? gunzipSync(bytes) : bytes);
}

/** Starts `dev` on a free port. */
export async function startDev(folder) {
  const child = spawn(process.execPath, [BIN, "dev"], { cwd: folder, env: { ...process.env, PORT: "0" } });
  const [printed, logged] = [[], []];
  child.stderr.on("data", (text) => logged.push(text));
  createInterface(child.stdout).on("line", (line) => printed.push(...(line.match(/http:\S+/) ?? [])));
  await eventually(() => expect(printed).toHaveLength(2));
  return { site: printed[0], endpoint: printed[1], stderr: () => logged.join(""), stop: () => void child.kill() };
}
