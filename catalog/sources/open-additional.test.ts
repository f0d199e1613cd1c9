import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { folderOf, skillMd, tempFolder, writeFiles } from "../../test/support/files.ts";
import { repositoryOf } from "../../test/support/git.ts";
import { hostRepository } from "../../test/support/git-http.ts";
import { listen } from "../../test/support/http.ts";
import { projectOf } from "../../test/support/project.ts";
import { isolateEachTest, open } from "../../test/support/remotes.ts";
import { LiveCatalog } from "../live/live-catalog.ts";

const skill = (name, version) => ({ [`${name}/SKILL.md`]: skillMd(name, { version }) });
const configOf = (source, more) => ({
  "skillquay.yaml": JSON.stringify({ sources: [{ source, scope: "team" }], ...more }),
});
const idsOf = ({ skills }) => skills.map(({ id }) => id);
const answering = async (status) =>
  `${(await listen((_, response) => response.writeHead(status).end())).url}/manifest.json`;

isolateEachTest();

describe.each([
  ["has a broken config", () => folderOf({ ...skill("x"), "skillquay.yaml": "titel: Team" }), /titel/],
  ["is empty", tempFolder, /There are no skills/],
  ["is not there", () => join(tempFolder(), "gone"), /There is no folder/],
  ["is not deployed", () => answering(404), /There is no manifest/],
  ["refuses us", () => answering(401), /refused access/],
])("an additional source that %s", (_, make, cause) => {
  test("is left out, and named by a warning and by whoever asks for its skills", async () => {
    const onWarning = vi.fn();
    const catalog = await open(folderOf({ ...skill("own"), ...configOf(await make()) }), {}, { onWarning });
    expect(idsOf(catalog)).toEqual(["own"]);
    expect(onWarning.mock.calls).toEqual([[catalog.stale]]);
    expect(catalog.stale).toMatch(/^team: This source is left out: /);
    expect(() => catalog.resolve("team/x")).toThrow(cause);
    expect([catalog.whyStale("own"), catalog.whyStale("team/x")]).toEqual([undefined, catalog.stale]);
  });

  test("fails a build, and a catalog that has nothing else", async () => {
    const config = configOf(await make());
    await expect(open(folderOf({ ...skill("own"), ...config }), {}, { publishing: true })).rejects.toThrow(cause);
    await expect(open(folderOf(config))).rejects.toThrow(cause);
  });
});

test("one that takes an id of the first source is left out", async () => {
  const namesakes = { "team/x/SKILL.md": skillMd("x"), "ops/x/SKILL.md": skillMd("x", { body: "Other." }) };
  const catalog = await open(folderOf({ ...namesakes, ...configOf(folderOf(skill("x"))) }));
  expect([catalog.resolve("team/x").scope, catalog.stale]).toEqual([undefined, expect.stringContaining("both give")]);
});

describe("in a running server", () => {
  async function follow(source) {
    const first = folderOf({ ...skill("own"), ...skill("bad", "1.0"), ...configOf(source) });
    const live = await LiveCatalog.start([{ location: first }], { refreshMs: 0 });
    onTestFinished(() => live.close());
    const withdraw = (withdrawn) => writeFiles(first, configOf(source, { withdrawn })) && live.refresh();
    return { live, withdraw };
  }

  test("one that breaks keeps its last good version, while the first source's withdrawals take effect", async () => {
    const team = folderOf({ ...skill("x"), ...skill("y") });
    const { live, withdraw } = await follow(team);
    writeFiles(team, { "skillquay.yaml": "titel: Team" });
    await withdraw({ "bad@1.0": "Unsafe.", "team/y": "Unsafe." });
    expect([idsOf(live.current), live.stale]).toEqual([["own", "team/x"], expect.stringMatching(/^team: .*titel/)]);

    writeFiles(team, skill("x", "2.0"));
    await withdraw({ own: "Unsafe." });
    expect(idsOf(live.current)).toEqual(["bad"]);

    writeFiles(team, { "skillquay.yaml": null });
    await live.refresh();
    expect([idsOf(live.current), live.stale]).toEqual([["bad", "team/x", "team/y"], undefined]);
  });

  test("one that is down at the start joins when it is up", async () => {
    let isUp = false;
    const intercept = (_, response) => !isUp && response.writeHead(404).end();
    const { live, withdraw } = await follow((await hostRepository(repositoryOf(skill("x")), { intercept })).url);
    await withdraw({ bad: "Unsafe." });
    expect(idsOf(live.current)).toEqual(["own"]);
    isUp = true;
    await live.refresh();
    expect(idsOf(live.current)).toEqual(["own", "team/x"]);
  });
});

test("update moves the first source's skills while an additional one is broken, and keeps that one's", async () => {
  const team = folderOf(skill("x", "1.0"));
  const first = folderOf({ ...skill("own", "1.0"), ...configOf(team) });
  const project = projectOf();
  await project.install(["own", "team/x"], { from: first });
  writeFiles(first, skill("own", "2.0"));
  writeFiles(team, { "skillquay.yaml": "titel: Team" });
  expect(await project.update()).toMatch(/error: .*team\/x.*titel/);
  expect(project.lock().skills).toMatchObject({ own: { version: "2.0" }, "team/x": { version: "1.0" } });
});
