import { execFileSync } from "node:child_process";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { expect, test } from "vitest";
import { submitSkill } from "../../catalog/authoring/submit.ts";
import { openWorkspace } from "../../catalog/authoring/workspace.ts";
import { UserError } from "../../catalog/base/errors.ts";
import { LiveCatalog } from "../../catalog/live/live-catalog.ts";
import { allFilesOf } from "../../catalog/model/disk-layout.ts";
import { openCatalog } from "../../catalog/sources/open-catalog.ts";
import { startHttp } from "../../mcp/http/server.ts";
import { nameOf } from "../../schema/names.ts";
import { skillquay } from "../support/cli.ts";
import { tempFolder, writeFiles } from "../support/files.ts";
import { commit, git, urlOf } from "../support/git.ts";
import { hostFolder } from "../support/http.ts";
import { connectHttp } from "../support/mcp.ts";
import { projectOf } from "../support/project.ts";
import { cases, MARKER, PUBLIC, tell } from "./histories.ts";
import { built, filesIn, holding } from "./outputs.ts";

function expectNothingHidden(what, outputs) {
  expect.soft(holding(MARKER, outputs), what).toEqual([]);
  expect.soft(holding(PUBLIC, outputs), what).not.toEqual([]);
}

/** What an agent gets when it asks for every skill and version that there ever was, and for the private files. */
async function repliesFrom(spec, stories) {
  const live = await LiveCatalog.start([spec], { refreshMs: 0 });
  const server = await startHttp({ live, port: 0, rateLimit: 0 });
  const { client, call, close } = await connectHttp(`${server.url}/mcp`);
  const replies = {
    instructions: client.getInstructions(),
    extension: JSON.stringify(await new SkillsClient(client).list()),
  };
  const ask = async (tool, input) => {
    replies[JSON.stringify(input)] = (await call(tool, input)).text;
  };
  for (const input of [{}, { query: "chore notes step", limit: 20 }, { prompt: "Do the chore when asked" }])
    await ask("search_skills", input);
  for (const { number, name } of stories) {
    for (const id of [name, `chore${number}@1.0.0`]) await ask("load_skill", { id });
    await ask("read_skill_file", { id: name, path: `private${number}.csv` });
  }
  for (const path of ["../tools/guide.md", "../tools/plans.md", "../tools/way-out.md", "../../src/billing.ts"]) {
    for (const id of ["reader", "reader@1.0.0"]) await ask("read_skill_file", { id, path });
  }
  await close();
  await server.close();
  for (const skill of live.current.skills) {
    for (const release of [skill, ...(skill.releases ?? [])]) {
      for (const { path, bytes } of await live.current.readFiles(allFilesOf(release)))
        replies[`${skill.id}@${release.version}/${path}`] = Buffer.from(bytes).toString();
    }
  }
  return { replies, ids: live.current.skills.map(({ id }) => id) };
}

test.each(cases(4))(
  "hidden stays hidden: history $at, config $config",
  async (history) => {
    const { checkout, root, subfolder: path, stories, restricted } = await tell(history);
    const folder = { location: checkout, path };
    const site = tempFolder();
    await skillquay(["build", join(checkout, path ?? ""), "--out", site]);
    expectNothingHidden("the site", filesIn(site));

    const manifest = { location: `${(await hostFolder(site)).url}manifest.json` };
    for (const spec of [folder, { location: urlOf(checkout), path }, manifest]) {
      const { replies, ids } = await repliesFrom(spec, stories);
      expectNothingHidden(`replies from ${spec.location}`, replies);
      expect
        .soft(replies["reader@1.0.0/skills/tools/guide.md"] ?? replies["reader@1.0.0/team/skills/tools/guide.md"])
        .toBe(`${PUBLIC} 0`);
      const served = stories.filter(({ isServed }) => isServed).map(({ name }) => name);
      expect.soft(ids.map(nameOf)).toEqual(expect.arrayContaining(served));
      if (spec !== folder) expectNothingHidden(`a build of ${spec.location}`, filesIn(await built(spec)));
      const project = projectOf();
      await project.install(ids, { from: spec });
      expectNothingHidden(`copies from ${spec.location}`, filesIn(project.root));
    }

    // A ref from before anything was hidden obeys today's withdrawals.
    const first = git(checkout, "rev-list", "--max-parents=0", "HEAD");
    const atRef = await openCatalog([{ location: urlOf(checkout), path, ref: first }]);
    const withdrawn = stories.slice(0, 5).map(({ number }) => `chore${number}`);
    expect(atRef.skills.map(({ id }) => id).filter((id) => withdrawn.includes(id))).toEqual([]);

    // Nobody tells the config that the restricted folder has a new name.
    renameSync(join(root, restricted), join(root, "skills/renamed"));
    commit(checkout);
    for (const spec of [folder, { location: urlOf(checkout), path }]) {
      const out = tempFolder();
      await built(spec, out).catch((error) => expect(error).toBeInstanceOf(UserError));
      expect.soft(holding(MARKER, filesIn(out)), `a build of ${spec.location}, after the move`).toEqual([]);
    }
    git(checkout, "reset", "--quiet", "--hard", "HEAD~");

    expectNothingHidden("pushed branches", await submitted(checkout, root));
  },
  300_000,
);

test.each(cases(1))(
  "a skill that is read alone is as it is in the whole catalog: history $at, config $config",
  async (history) => {
    const { checkout, subfolder: path } = await tell(history);
    const spec = { location: urlOf(checkout), path };
    const whole = await openCatalog([spec]);
    const about = (id, { skills, manifest }) => [
      skills.find((skill) => skill.id === id),
      manifest.unavailable.filter((entry) => entry.id === id),
    ];
    const holders = whole.skills.filter(({ id }) => /^(outer|linker|reader)/.test(id));
    const alone = async (id, releases) => about(id, await openCatalog([spec], { only: { ids: [id], releases } }));
    for (const { id } of process.env.HIDDEN_RUNS ? whole.skills : holders.slice(-5)) {
      const [skill, unavailable] = about(id, whole);
      expect.soft(await alone(id, [`${id}@*`])).toEqual([skill, unavailable]);
      expect.soft({ ...(await alone(id, []))[0], releases: undefined }).toEqual({ ...skill, releases: undefined });
    }
  },
  300_000,
);

/** Submits the skills to a remote that has none of them yet, and gives every file that reached it. */
async function submitted(checkout, root) {
  const remote = tempFolder();
  git(remote, "init", "--quiet", "--bare");
  git(checkout, "remote", "add", "origin", remote);
  const empty = git(
    checkout,
    "commit-tree",
    "-m",
    "Start",
    git(checkout, "hash-object", "-t", "tree", "-w", "--stdin"),
  );
  git(checkout, "push", "--quiet", "origin", `${empty}:refs/heads/main`);
  git(checkout, "reset", "--quiet", empty);

  const workspace = await openWorkspace(root);
  const outermost = workspace.reading.skills.filter(({ id }) => /^(outer|chore\d+r*$)/.test(id) || id === "plain");
  for (const { id } of outermost.filter((_, at) => at % 2 === 0 || at === outermost.length - 1)) {
    await submitSkill(workspace, id, { remote: "origin" }).catch((error) => {
      if (!(error instanceof UserError)) throw error;
    });
  }
  const blobs = git(remote, "cat-file", "--batch-all-objects", "--batch-check=%(objecttype) %(objectname)").match(
    /(?<=blob )\w+/g,
  );
  const pushed = tempFolder();
  for (const oid of blobs ?? [])
    writeFiles(pushed, { [oid]: execFileSync("git", ["cat-file", "blob", oid], { cwd: remote }) });
  return filesIn(pushed);
}
