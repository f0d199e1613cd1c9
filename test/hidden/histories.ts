import { join, posix } from "node:path";
import fc from "fast-check";
import { contentOf, digestOfFiles } from "../../catalog/base/digest.ts";
import { agentNamed } from "../../catalog/model/agents.ts";
import { skillMd, writeFiles } from "../support/files.ts";
import { commit, git, repositoryOf } from "../support/git.ts";
import { plantedToken } from "../support/secrets.ts";
import { zip } from "./catalogs.ts";

/** One word, which no stemmer changes, so that it would also show in a search index. */
export const MARKER = "zqxmarq";
/** In what must be published, to show that an output was really searched. */
export const PUBLIC = "zqxpubliq";

const STEPS = 3;
const WITHDRAWALS = ["whole skill", "version", "short version", "range", "digest"];
const HIDDEN_FILES = ["excluded name", "excluded path", "ignored", "ignored once committed", "in a packed archive"];
const OTHERS = ["excluded skill", "in a zipped skill", "secret", "internal skill", "internal release"];
export const WAYS_TO_HIDE = [...WITHDRAWALS, ...HIDDEN_FILES, ...OTHERS];

const storyOf = (way) =>
  fc.record({
    way: fc.constant(way),
    events: fc.array(fc.constantFrom("edit", "move", "rename", "namesake", "reuse name"), {
      minLength: STEPS,
      maxLength: STEPS,
    }),
    /** The commit in which the team hides it. */
    hiddenAt: fc.integer({ min: 0, max: STEPS }),
    heldBy: fc.constantFrom("nobody", "an outer skill", "a link"),
  });

const APPLICATION = ["src/billing.ts", "src/rates.py", "config/production.yml", "db/dump.sql"];
/** How a skill can speak of a file of the application around it: the file of the skill, and a line of it. */
const MENTIONS = {
  link: (path) => ["SKILL.md", `[It](../../${path})`],
  prose: (path) => ["SKILL.md", `Never edit \`${path}\` or \`../../${path}\`.`],
  folder: (path) => ["SKILL.md", `Look in \`$CLAUDE_PLUGIN_ROOT/${posix.dirname(path)}/\`.`],
  variable: (path) => ["run.sh", `cat "$PROJECT_ROOT/${path}" "$(pwd)/${path}" "$TOP/../../${path}"`],
  import: (path) => ["run.py", `import ${path.replace(/\.\w+$/, "").replace("/", ".")}`],
  require: (path) => ["run.js", `require("../../${path}");`],
  "through a shared file": (path) => ["../tools/index.md", `[It](../../${path}) and \`$CLAUDE_PLUGIN_ROOT/${path}\``],
};

/** Every way to hide something, once each, and what lies around the skills. */
const histories = fc.record({
  stories: fc.tuple(...WAYS_TO_HIDE.map(storyOf)),
  config: fc.constantFrom("at the source", "below the source", "above the source", "in an outer config"),
  /** Only where the catalog is at the top of the repository too. */
  isRootPlugin: fc.boolean(),
  mentions: fc.array(fc.tuple(fc.constantFrom(...Object.keys(MENTIONS)), fc.constantFrom(...APPLICATION)), {
    minLength: 10,
    maxLength: 20,
  }),
  copy: fc.record({
    agent: fc.constantFrom("claude", "codex", "codebuddy"),
    lock: fc.constantFrom("committed", "ignored", "never added", "out of date"),
  }),
  /** What happens to a source with `groups` at each step. The last commit always has its config right. */
  restricted: fc.array(fc.constantFrom("stay", "move", "move without its config"), {
    minLength: STEPS,
    maxLength: STEPS,
  }),
});

// A longer search: HIDDEN_RUNS=200 HIDDEN_SEED=1 npx vitest run test/hidden
const seed = Number(process.env.HIDDEN_SEED ?? 20261231);
const runs = (usual) => fc.sample(histories, { seed, numRuns: Number(process.env.HIDDEN_RUNS ?? usual) });
const PLACES = ["at the source", "below the source", "above the source", "in an outer config"];
export const cases = (usual) =>
  runs(usual).map((history, at) => ({
    ...history,
    config: PLACES[at % PLACES.length],
    // Even the shortest search has a plugin at the top.
    isRootPlugin: history.isRootPlugin || at === 0,
    at,
  }));

/** What happens to one skill. `files` gives its part of the catalog as it now stands. */
class Story {
  constructor({ way, events, hiddenAt, heldBy }, number) {
    Object.assign(this, {
      way,
      events,
      heldBy,
      number,
      name: `chore${number}`,
      home: "a",
      minor: 0,
      others: {},
      step: 0,
    });
    // These are never in the open, even for one commit.
    this.hiddenAt = way === "ignored" ? 0 : hiddenAt;
    this.firstDigest = digestOfFiles(
      Object.entries(this.#ownFiles()).map(([path, text]) => ({
        path,
        ...contentOf(Buffer.from(text)),
        executable: false,
      })),
    );
  }

  get top() {
    return this.heldBy === "an outer skill" && this.way !== "in a zipped skill"
      ? `skills/outer${this.number}`
      : "skills";
  }

  get folder() {
    return `${this.top}/${this.way === "excluded skill" ? "drafts/" : ""}${this.home}/${this.name}`;
  }

  /** Whether its present release is one that nobody hid. */
  get isServed() {
    if (this.way === "whole skill" || this.way === "excluded skill" || this.way === "internal skill") return false;
    return this.minor > 0 || !this.#hidesFirstRelease;
  }

  get #hidesFirstRelease() {
    return [...WITHDRAWALS, "secret", "internal release"].includes(this.way);
  }

  advance(config) {
    const event = this.events[this.step++];
    const formerName = this.name;
    if (event === "move") this.home += "m";
    if (event === "namesake") this.#addOther(`skills/other/${this.name}`, this.name);
    if (["edit", "rename", "reuse name"].includes(event)) this.minor++;
    if (event !== "rename" && event !== "reuse name") return;
    const formerFolder = this.folder;
    this.name += "r";
    config.renames[formerName] = this.name;
    if (event === "reuse name" && this.way !== "excluded skill") this.#addOther(formerFolder, formerName);
  }

  hide(config, ignored) {
    const id = this.others[`skills/other/${this.name}/SKILL.md`] ? `${this.home}/${this.name}` : this.name;
    const selector = {
      version: "@1.0.0",
      "short version": "@1.0",
      range: "@<1.1.0",
      digest: `@${this.firstDigest.slice(0, 19)}`,
    };
    if (WITHDRAWALS.includes(this.way)) config.withdrawn[id + (selector[this.way] ?? "")] = "It is unsafe.";
    else if (this.way === "excluded path") config.exclude.push(`${this.folder}/${this.#privateFile}`);
    else if (this.way === "excluded skill") config.exclude.push("drafts/");
    else if (this.way.startsWith("ignored")) ignored.push(this.#privateFile);
    else if (!this.way.startsWith("internal")) config.exclude.push(this.#privateFile);
  }

  files() {
    const own = this.#ownFiles();
    const version = `1.${this.step}.0`;
    const files = { ...this.others };
    if (this.way === "in a zipped skill") files[`${this.folder}.zip`] = zip(own);
    else for (const [path, content] of Object.entries(own)) files[`${this.folder}/${path}`] = content;
    if (this.top !== "skills") files[`${this.top}/SKILL.md`] = skillMd(`outer${this.number}`, { version });
    if (this.heldBy === "a link") {
      files[`skills/linker${this.number}/SKILL.md`] = skillMd(`linker${this.number}`, { version });
      files[`skills/linker${this.number}/borrowed`] = { symlink: `../../${this.folder}` };
    }
    return files;
  }

  get #privateFile() {
    return `private${this.number}.csv`;
  }

  #addOther(folder, name) {
    this.others[`${folder}/SKILL.md`] = skillMd(name, {
      version: `9.${this.step}.0`,
      body: `Another skill, in ${folder}.`,
    });
  }

  #ownFiles() {
    const { way, name, minor } = this;
    const isHiddenRelease = minor === 0 && this.#hidesFirstRelease;
    const isHidden = isHiddenRelease || ["whole skill", "excluded skill", "internal skill"].includes(way);
    const word = isHidden ? MARKER : PUBLIC;
    const fields = { description: `Does the ${word} chore. Use when asked.`, extra: `license: ${word}` };
    const files = {
      "SKILL.md": skillMd(name, { ...fields, version: `1.${minor}.0`, body: `Step ${word}.` }),
      "notes.md": `Notes: ${word}.${isHidden ? " See $PLUGIN_ROOT/tools/of-hidden.md" : ""}`,
    };
    if (way === "internal release" ? isHidden : way === "internal skill" && this.step >= this.hiddenAt)
      files["SKILL.md"] = files["SKILL.md"].replace("metadata:", "metadata:\n  internal: true");
    if (way === "secret" && isHidden) files["run.sh"] = `TOKEN=${TOKEN}`;
    if (way === "in a packed archive") files["data.zip"] = zip({ [this.#privateFile]: MARKER });
    else if (HIDDEN_FILES.includes(way) || way === "in a zipped skill") files[this.#privateFile] = MARKER;
    return files;
  }
}

const TOKEN = plantedToken();

/**
 * Commits the history one step at a time, and calls `afterCommit` with the source as it then is.
 * Gives the checkout, the sub-folder to name as the source, and the folders of the skills whose story it told.
 */
export async function tell(history, afterCommit = () => {}) {
  const { stories: plans, config: where, copy } = history;
  const checkout = repositoryOf();
  const catalog = where === "at the source" || where === "above the source" ? "" : "team";
  const subfolder = { "above the source": "skills", "in an outer config": "team" }[where];
  const stories = plans.map((plan, number) => new Story(plan, number));
  const config = { exclude: [], withdrawn: {}, renames: {} };
  const ignored = copy.lock === "ignored" ? ["*.lock"] : [];
  const isRootPlugin = history.isRootPlugin && catalog === "";
  let restricted = "skills/finance";
  const root = join(checkout, catalog);

  for (let step = 0; step <= STEPS; step++) {
    for (const story of stories) {
      if (step > 0) story.advance(config);
      if (step === story.hiddenAt) story.hide(config, ignored);
    }
    const move = history.restricted[step - 1] ?? "stay";
    if (move !== "stay") restricted += "m";
    if (move !== "move without its config" || step === STEPS)
      config.sources = [{ source: `./${restricted}`, scope: "finance", groups: ["finance"] }];
    if (step === 2) config.exclude.push("plans.md", "vault/");
    if (step === 2) ignored.push("local.md");
    const skills = Object.assign(
      { skills: null, "skills/plain/SKILL.md": skillMd("plain", { body: PUBLIC }) },
      ...stories.map((story) => story.files()),
      { [`${restricted}/salaries/SKILL.md`]: skillMd("salaries", { version: `1.${step}.0`, body: MARKER }) },
      pluginAround({ ...history, stories, restricted, isRootPlugin }, step),
    );
    writeFiles(root, { ...skills, ...installedCopy(copy), ".gitignore": ignored.join("\n") });
    writeFiles(checkout, configsOf(config, where));
    git(checkout, "rm", "-r", "--cached", "--quiet", "--ignore-unmatch", ".");
    commit(checkout);
    await afterCommit({ checkout, subfolder }, step === STEPS);
  }
  return { checkout, root, subfolder, stories, restricted };
}

/**
 * Makes `skills/` or the whole repository a plugin. One skill names every other skill's files, the plugin's own, and
 * those of the application around it.
 */
function pluginAround({ stories, restricted, isRootPlugin, mentions, copy }, step) {
  const paths = [
    ...stories.flatMap(({ folder, way }) => `../../${folder}${way === "in a zipped skill" ? ".zip" : "/"}`),
    ...["guide", "index", "plans", "local", "prices", "way-out"].map((name) => `../tools/${name}.md`),
    "../../src/billing.ts",
    `../../${restricted}/`,
    `../../${agentNamed(copy.agent).folder}/payroll/SKILL.md`,
  ];
  const body = paths.map((path) => `[It](${path})`).join("\n");
  const files = {
    [posix.join(isRootPlugin ? "" : "skills", ".claude-plugin/plugin.json")]: '{ "name": "team", "skills": "./" }',
    "skills/reader/SKILL.md": skillMd("reader", { version: `1.${step}.0`, body }),
    "skills/tools/guide.md": `${PUBLIC} ${step}`,
    "skills/tools/plans.md": MARKER,
    "skills/tools/local.md": MARKER,
    [step < 2 ? "skills/tools/prices.md" : "skills/vault/prices.md"]: `${MARKER} ${step}`,
    "skills/tools/of-hidden.md": MARKER,
    "skills/tools/unnamed.md": MARKER,
    "skills/tools/way-out.md": { symlink: "../../src/billing.ts" },
    ...Object.fromEntries(APPLICATION.map((path) => [path, MARKER])),
  };
  for (const [file, line] of mentions.map(([way, path]) => MENTIONS[way](path))) {
    const path = posix.join("skills/reader", file);
    files[path] = `${files[path] ?? ""}\n\n${line}`;
  }
  return files;
}

function installedCopy({ agent, lock }) {
  const entry = { digest: `sha256:${"0".repeat(64)}`, source: "../private", agents: [agent], files: {} };
  const skills = lock === "out of date" ? {} : { payroll: entry };
  return {
    [`${agentNamed(agent).folder}/payroll/SKILL.md`]: skillMd("payroll", { body: MARKER }),
    "skillquay.lock": lock === "never added" ? null : JSON.stringify({ lockVersion: 1, skills }),
  };
}

function configsOf(config, where) {
  const history = { history: "all" };
  if (where === "below the source")
    return { "skillquay.yaml": JSON.stringify(history), "team/skillquay.yaml": JSON.stringify(config) };
  if (where !== "in an outer config") return { "skillquay.yaml": JSON.stringify({ ...history, ...config }) };
  const exclude = config.exclude.map((pattern) => pattern.replace(/^skills\//, "team/skills/"));
  return {
    "skillquay.yaml": JSON.stringify({ ...config, exclude, sources: [] }),
    "team/skillquay.yaml": JSON.stringify({ ...history, renames: config.renames, sources: config.sources }),
  };
}
