import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { initCatalog } from "../catalog/authoring/init.ts";
import { actions } from "../catalog/authoring/workflows/steps.ts";
import { skillquay } from "./support/cli.ts";
import { folderOf, skillMd, tempFolder } from "./support/files.ts";
import { commit, git, repositoryOf, urlOf } from "./support/git.ts";
import { plantedToken } from "./support/secrets.ts";
import { interpolate, readYaml, runSteps, runWorkflow } from "./support/workflow.ts";

const OURS = fileURLToPath(new URL("../.github", import.meta.url));
const ACTION = join(OURS, "actions/skillquay");
const SOUND = { "a/SKILL.md": skillMd("a", { version: "1" }) };
/** The cache lasts from run to run, as on GitHub, so that only the first build packs Skillquay for the site. */
const runner = { temp: tempFolder() };
const eventOf = (event_name, github) => ({ github: { event_name, run_attempt: "1", ...github }, runner });
const pullRequestFrom = (full_name) =>
  eventOf("pull_request", {
    base_ref: "main",
    repository: "us/skills",
    event: { pull_request: { head: { repo: { full_name } } } },
  });
const pullRequest = pullRequestFrom("us/skills");
const push = (visibility, vars, github) => ({
  ...eventOf("push", { event: { repository: { visibility } }, ...github }),
  vars,
});

/** Stands in for GitHub's command line, and logs its calls. */
const GH = `#!/bin/sh
echo "gh $*" >&2
case "$*" in
  "api repos/us/skills/pages --jq"*) echo "\${PAGES:-workflow true}" ;;
  *"git/commits --jq"*) echo new-commit ;;
  *pages/deployments/new-commit*) echo "\${DEPLOYMENT:-succeed}" ;;
  "pr list"*) echo "$OPEN_PULL_REQUEST" ;;
  "pr create"* | "pr edit"*) for last; do :; done; cat "$last" >&2 ;;
esac
`;

async function runAction(given, { context, cwd, env }) {
  const { inputs, outputs, runs } = readYaml(ACTION, "action.yml");
  const pick = (fields, key) => Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, field[key]]));
  const run = await runSteps(runs.steps, {
    cwd,
    env: { ...env, GITHUB_ACTION_PATH: ACTION },
    context: { ...context, inputs: { ...interpolate(pick(inputs, "default"), context), ...given } },
    use: () => {},
  });
  return { ...run, outputs: interpolate(pick(outputs, "value"), run.context) };
}

/** Our own action runs for real. GitHub's are stand-ins, and `uploaded` is what Pages would be given. */
async function runOn(cwd, workflow, context, env) {
  const [uploads, used] = [[], []];
  function use(action, inputs) {
    used.push(action);
    if (action.startsWith("./")) return runAction(inputs, { context, cwd, env });
    if (action === "actions/upload-pages-artifact") uploads.push(inputs);
    return { outputs: { base_url: "http://example.com/skills", artifact_id: "1" } };
  }
  return { ...(await runWorkflow(workflow, { cwd, context, env, use })), uploaded: uploads[0], used };
}

function changed(files) {
  const folder = repositoryOf(SOUND);
  git(folder, "update-ref", "refs/remotes/origin/main", "HEAD");
  commit(folder, files);
  return folder;
}

const installed = { workflows: {}, env: {} };

/** Runs init from a copy of unknown origin, and then, once for all tests, the install step that it wrote. */
async function installAsCiWould() {
  const [cwd, prefix] = [folderOf({ ".gitignore": "*.tgz\n", "skillquay.lock": '"dirs"' }), tempFolder()];
  const runningCopy = tempFolder();
  for (const name of ["package.json", "LICENSE", "dist", "schema"]) {
    cpSync(join(OURS, "..", name), join(runningCopy, name), { recursive: true });
  }
  await initCatalog(cwd, { runningCopy });
  commit(cwd);
  git(cwd, "clean", "--force", "-dx");
  const [lint, deploy, update] = ["lint", "deploy", "update"].map((name) =>
    readYaml(cwd, `.github/workflows/skills-${name}.yml`),
  );
  const isInstall = ({ name }) => name === "Install Skillquay";
  const env = { ...lint.env, npm_config_prefix: prefix, npm_config_prefer_offline: "true" };
  const run = await runSteps(lint.jobs.lint.steps.filter(isInstall), { cwd, env });
  expect(run.failed, run.log).toBe(false);

  for (const job of [lint.jobs.lint, deploy.jobs.build, update.jobs.vendored])
    job.steps = job.steps.filter((step) => !isInstall(step));
  const curl = `#!/bin/sh\necho '{"value": "id-token"}'\n`;
  const standIns = folderOf({ gh: { text: GH, executable: true }, curl: { text: curl, executable: true } });
  installed.workflows = { lint, deploy, update };
  const PATH = [join(prefix, "bin"), standIns, process.env.PATH].join(delimiter);
  installed.env = { PATH, GITHUB_REPOSITORY: "us/skills", GITHUB_REF_NAME: "main" };
}

describe.skipIf(process.platform === "win32")("the shell steps", () => {
  beforeAll(installAsCiWould);

  describe.each([
    ["our workflows", (name) => readYaml(OURS, `workflows/${name}.yml`)],
    ["generated workflows", (name) => installed.workflows[name]],
  ])("of %s", (_, workflow) => {
    const deploy = (folder, context) => runOn(folder, workflow("deploy"), context, installed.env);

    test("gate a pull request, and write its summary", async () => {
      const GITHUB_STEP_SUMMARY = join(tempFolder(), "summary.md");
      const lint = (files) =>
        runOn(changed(files), workflow("lint"), pullRequest, { ...installed.env, GITHUB_STEP_SUMMARY });
      expect(await lint({ "b/SKILL.md": skillMd("b") })).toMatchObject({ failed: false });
      expect(readFileSync(GITHUB_STEP_SUMMARY, "utf8")).toContain("| `b` | added |");
      expect(await lint({ "a/notes.md": "More.\n" })).toMatchObject({
        failed: true,
        log: expect.stringContaining("::error title=release/version-bump,file=a/SKILL.md"),
      });
    });

    test("deploy the rest when a skill is withheld, and end red", async () => {
      const folder = changed({ "b/SKILL.md": skillMd("b", { body: plantedToken() }) });
      const { ran, failed, uploaded } = await deploy(folder, push("public"));
      expect([ran, failed, uploaded["include-hidden-files"]]).toEqual([["build", "deploy"], true, "true"]);
      expect(readYaml(uploaded.path, "manifest.json").skills).toMatchObject([{ id: "a" }]);
      expect(existsSync(join(uploaded.path, ".well-known/agent-skills/index.json"))).toBe(true);
    });

    test("deploy nothing when the build fails", async () => {
      const folder = changed({ "skillquay.yaml": "titel: Ours", "_site/manifest.json": "{}" });
      expect(await deploy(folder, push("public"))).toMatchObject({ ran: ["build"], failed: true, uploaded: undefined });
    });

    test("deploy nothing over a site that Pages builds from a branch", async () => {
      const env = { ...installed.env, PAGES: "legacy true" };
      const run = await runOn(repositoryOf(SOUND), workflow("deploy"), push("public"), env);
      expect(run).toMatchObject({ ran: ["build"], failed: true, log: expect.stringContaining("from a branch") });
    });

    test.each([
      ["workflow true", "https://example.com/skills"],
      ["workflow false", "http://example.com/skills"],
    ])("build for the address that works, when Pages says %s", async (PAGES, url) => {
      const { uploaded } = await runOn(repositoryOf(SOUND), workflow("deploy"), push("public"), {
        ...installed.env,
        PAGES,
      });
      expect(readYaml(uploaded.path, "manifest.json").url).toBe(url);
    });

    test("deploy a commit again under a new name and version", async () => {
      const folder = repositoryOf(SOUND);
      const again = await deploy(folder, push("public", {}, { run_attempt: "2" }));
      expect(again).toMatchObject({ ran: ["build", "redeploy"], failed: false, uploaded: { name: "github-pages-2" } });
      expect(again.log).toContain("artifact_id=1 -f pages_build_version=new-commit -f oidc_token=id-token");
      const byHand = push("public", {}, { event_name: "workflow_dispatch" });
      const refused = await runOn(folder, workflow("deploy"), byHand, {
        ...installed.env,
        DEPLOYMENT: "deployment_failed",
      });
      expect(refused).toMatchObject({ ran: ["build", "redeploy"], failed: true });
    });

    test("deploy a private repository only after its owner opts in", async () => {
      const folder = repositoryOf(SOUND);
      for (const visibility of ["private", "internal", undefined]) {
        expect(await deploy(folder, push(visibility))).toMatchObject({ ran: ["not-deployed"], failed: false });
      }
      const optedIn = push("private", { SKILLQUAY_DEPLOY_PRIVATE: "true" });
      expect(await deploy(folder, optedIn)).toMatchObject({ ran: ["build", "deploy"], failed: false });
    });
  });

  test("of the lint workflow give a fork no cache, and save one only from the main branch", async () => {
    const folder = changed({ "b/SKILL.md": skillMd("b") });
    const cacheSteps = async (context) => {
      const { used, failed, log } = await runOn(folder, installed.workflows.lint, context, installed.env);
      expect(failed, log).toBe(false);
      return used.flatMap((action) => action.split("actions/cache/")[1] ?? []);
    };
    expect(await cacheSteps(pullRequestFrom("them/skills"))).toEqual([]);
    expect(await cacheSteps(pullRequest)).toEqual(["restore"]);
    expect(await cacheSteps(push("public"))).toEqual(["restore", "save"]);
  });

  test("of the update workflow propose a vendored skill's new release, once, with the gate's report", async () => {
    const upstream = repositoryOf({ "theirs/SKILL.md": skillMd("theirs") });
    const origin = repositoryOf(SOUND);
    await skillquay(["install", "theirs", "--from", urlOf(upstream), "--dir", "vendor"], { cwd: origin });
    commit(origin);
    async function update(env) {
      const clone = tempFolder();
      git(clone, "clone", urlOf(origin), ".");
      const run = await runOn(clone, installed.workflows.update, eventOf("schedule"), { ...installed.env, ...env });
      expect(run.failed, run.log).toBe(false);
      return run.log;
    }
    expect(await update()).not.toContain("gh ");

    commit(upstream, { "theirs/run.sh": "echo\n" });
    expect(await update()).toMatch(/gh pr create --head skillquay\/update --base main.*scripts: `run\.sh`/s);
    expect(git(origin, "diff", "--name-only", "main", "skillquay/update")).toBe("skillquay.lock\nvendor/theirs/run.sh");
    expect(await update({ OPEN_PULL_REQUEST: "7" })).not.toMatch(/gh pr (create|edit)/);

    commit(upstream, { "theirs/more.sh": "echo\n" });
    commit(origin, { "skillquay.yaml": "sources: [{source: ../more}]", ".github/workflows/skills-deploy.yml": "" });
    expect(await update({ OPEN_PULL_REQUEST: "7" })).toMatch(/gh pr edit 7.*more\.sh.*gh workflow run skills-deploy/s);
  });

  test("of the action lint everything outside a pull request, write SARIF, and refuse other commands", async () => {
    const cwd = folderOf({ "my skills/a/SKILL.md": skillMd("a"), "my skills/a/.env": "A=1\n" });
    const run = await runAction({ path: "my skills", sarif: "out.sarif", strict: "true" }, { cwd });
    expect(run.failed).toBe(true);
    expect(readYaml(cwd, "out.sarif").runs[0].results).toMatchObject([{ ruleId: "quality/left-out" }]);
    expect(await runAction({ command: "serve" }, { cwd })).toMatchObject({ failed: true });
  });
});

test("our workflows pin the same actions as those that init writes", () => {
  const files = readdirSync(OURS, { recursive: true }).filter((path) => path.endsWith(".yml"));
  const used = files.flatMap((path) => readFileSync(join(OURS, path), "utf8").match(/(?<=uses: )\w.*/g) ?? []);
  const { restoreCache, saveCache, ...common } = actions;
  expect(new Set(used)).toEqual(new Set([...Object.values(common), expect.stringMatching(/^actions\/attest@\w{40} /)]));
});
