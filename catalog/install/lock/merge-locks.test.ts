import { expect, test } from "vitest";
import { skillMd, writeFiles } from "../../../test/support/files.ts";
import { commit, git, repositoryOf, urlOf } from "../../../test/support/git.ts";
import { projectOf } from "../../../test/support/project.ts";

const skills = (names, version = "1.0.0") =>
  Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, skillMd(name, { version })]));
const names = ["alpha", "beta", "gamma"];
const from = urlOf(
  repositoryOf(
    { ...skills(names), "skillquay.yaml": "history: all\n" },
    skills(["alpha"], "2.0.0"),
    skills(["alpha"], "3.0.0"),
  ),
);

/** A project in the middle of a merge, whose lock git could not merge. */
async function merging(base, ours, theirs) {
  const project = projectOf({ ".gitignore": ".claude\n.agents\n" });
  const change = async (work) => {
    await work(project);
    commit(project.root);
  };
  git(project.root, "init", "--quiet");
  await change(base);
  git(project.root, "checkout", "-b", "theirs");
  await change(theirs);
  git(project.root, "checkout", "main");
  await change(ours);
  expect(() => git(project.root, "merge", "theirs")).toThrow();
  expect(project.read("skillquay.lock")).toContain("<<<<<<<");
  return project;
}

const install = (references, flags) => async (project) =>
  expect(await project.install(references, { from, ...flags })).not.toContain("error");
const versionsIn = (project) => Object.entries(project.lock().skills).map(([id, { version }]) => `${id}@${version}`);

test("skills that two branches added are all kept, even in a new lock that was staged too early", async () => {
  const project = await merging(() => {}, install(["alpha", "beta"]), install("gamma"));
  git(project.root, "add", "skillquay.lock");
  await expect(project.restore()).rejects.toThrow("git has it down as resolved");
  git(project.root, "checkout", "--merge", "skillquay.lock");
  expect(await project.restore()).not.toContain("error");
  expect(versionsIn(project)).toEqual(["alpha@3.0.0", "beta@1.0.0", "gamma@1.0.0"]);
});

test("a removal, an upgrade and another agent all arrive", async () => {
  // git may merge the rest by itself, so each branch also adds a field that it cannot.
  const addNote = (project, note) => {
    const { lockVersion, skills } = project.lock();
    writeFiles(project.root, { "skillquay.lock": `${JSON.stringify({ lockVersion, note, skills }, null, 2)}\n` });
  };
  const project = await merging(
    install(["alpha@1.0.0", "beta"]),
    async (ours) => [await install("alpha@2.0.0")(ours), await ours.remove("beta"), addNote(ours, "ours")],
    async (theirs) => [
      await install(["alpha@1.0.0", "gamma"], { agents: ["codex"] })(theirs),
      addNote(theirs, "theirs"),
    ],
  );
  await project.restore();
  expect(versionsIn(project)).toEqual(["alpha@2.0.0", "gamma@1.0.0"]);
  expect(project.read(".agents/skills/alpha/SKILL.md")).toContain("2.0.0");
});

test("two releases of one skill are the user's to choose between", async () => {
  const project = await merging(
    install("alpha@1.0.0"),
    install(["alpha@2.0.0", "beta"]),
    install(["alpha@3.0.0", "gamma"]),
  );
  const conflicted = project.read("skillquay.lock");
  await expect(project.restore()).rejects.toThrow("two branches changed alpha in different ways");
  expect(project.read("skillquay.lock")).toBe(conflicted);

  const entry = /"alpha": \{[\s\S]*?\n {4}\}/;
  const ours = entry.exec(git(project.root, "show", "main:skillquay.lock"))[0];
  const withEntry = (branch) => git(project.root, "show", `${branch}:skillquay.lock`).replace(entry, ours);
  writeFiles(project.root, {
    "skillquay.lock": `<<<<<<< HEAD\n${withEntry("main")}\n=======\n${withEntry("theirs")}\n>>>>>>> theirs\n`,
  });
  await project.restore();
  expect(versionsIn(project)).toEqual(["alpha@2.0.0", "beta@1.0.0", "gamma@1.0.0"]);
});
