import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { LiveCatalog } from "../../catalog/live/live-catalog.ts";
import { parseConfig } from "../../catalog/read/config.ts";
import { openViews } from "../../catalog/sources/open-catalog.ts";
import { companyServer, tokenFor } from "../support/company.ts";
import { folderOf, skillMd, writeFiles } from "../support/files.ts";
import { commit, git, repositoryOf, urlOf } from "../support/git.ts";
import { open } from "../support/sources.ts";

const skills = (...paths) =>
  Object.fromEntries(paths.map((path) => [`${path}/SKILL.md`, skillMd(path.split("/").at(-1))]));
const idsOf = ({ skills }) => skills.map(({ id }) => id);
const viewsOf = (location) => openViews([{ location }], { opensRestricted: true });
const withSources = (sources, files) => folderOf({ ...files, "skillquay.yaml": JSON.stringify({ sources }) });

const finance = folderOf(skills("audit"));
const configWith = (line) => `sources:\n  - source: ${JSON.stringify(finance)}\n    scope: finance\n${line}\n`;

describe("a mistake in groups fails closed", () => {
  test.each([
    "    groups: []",
    "    groups:",
    "    groups: null",
    '    groups: [""]',
    "    groups: finance, sales",
    "    groups: [finance",
    "    group: [finance]",
    "    gruops: [finance]",
    "    Groups: [finance]",
    "  groups: [finance]",
    "groups: [finance]",
    "    groups: [finance]\n  - { source: other, scope: finance }",
  ])("%j", async (line) => {
    const folder = folderOf({ ...skills("deploy"), "skillquay.yaml": configWith("") });
    const { live, health } = await companyServer(folder);
    expect(idsOf(live.current)).toEqual(["deploy", "finance/audit"]);

    writeFiles(folder, { "skillquay.yaml": configWith(line) });
    await expect(open(folder)).rejects.toThrow(/skillquay.yaml:\d|Two sources/);
    await live.refresh();
    const { skills: count, staleReason } = await health(await tokenFor("finance"));
    expect([count, staleReason]).toEqual([1, "The last refresh failed; the server's log says why."]);

    writeFiles(folder, { "skillquay.yaml": configWith("    groups: [finance]") });
    await live.refresh();
    expect([idsOf(live.current), idsOf(live.viewFor(["finance"]).current)]).toEqual([
      ["deploy"],
      ["deploy", "finance/audit"],
    ]);
  });
});

test("a server without sign-in stops serving its only source when that gets groups", async () => {
  const folder = folderOf({ "skillquay.yaml": configWith("") });
  const live = await LiveCatalog.start([{ location: folder }], { refreshMs: 0 });
  onTestFinished(() => live.close());
  writeFiles(folder, { "skillquay.yaml": configWith("    groups: [finance]") });
  await live.refresh();
  expect([idsOf(live.current), idsOf(live.viewFor(["finance"]).current)]).toEqual([[], []]);
});

test("a restricted folder of the catalog is served to members alone, under its scope", async () => {
  const sources = [{ source: "teams", path: "finance", scope: "finance", groups: ["finance"] }];
  const views = await viewsOf(withSources(sources, skills("deploy", "teams/finance/audit", "teams/finance-tips/tax")));
  expect(idsOf(views.unrestricted)).toEqual(["deploy", "tax"]);
  expect(idsOf(views.forGroups(["finance"]))).toEqual(["deploy", "finance/audit", "tax"]);
});

test.each([String, urlOf])("an unrestricted source that contains a restricted one loses its skills", async (locate) => {
  const source = locate(repositoryOf(skills("deploy", "finance/audit")));
  const folder = withSources([
    { source, scope: "all" },
    { source, ref: "main", path: "finance", scope: "finance", groups: ["finance"] },
  ]);
  expect(idsOf(await open(folder))).toEqual(["all/deploy"]);
  expect(idsOf((await viewsOf(folder)).forGroups(["finance"]))).toEqual(["all/deploy", "finance/audit"]);
});

test("an old ref does not list what the default branch withdraws from a restricted source", async () => {
  const checkout = repositoryOf(skills("deploy"));
  git(checkout, "tag", "v1");
  commit(checkout, { "skillquay.yaml": `${configWith("    groups: [finance]")}withdrawn: { finance/audit: Wrong. }` });
  const { unrestricted } = await openViews([{ location: checkout, ref: "v1" }], {});
  expect(unrestricted.manifest.unavailable).toEqual([]);
});

test("callers share a catalog whatever other groups they bring, and few catalogs are kept", async () => {
  const teams = ["a", "b", "c", "d", "e", "f"];
  const views = await viewsOf(
    withSources(teams.map((team) => ({ source: finance, scope: team, groups: [team, "leads"] }))),
  );
  const noise = () => Array.from({ length: 500 }, () => crypto.randomUUID());
  expect(views.forGroups(noise())).toBe(views.unrestricted);
  expect(views.forGroups(["leads", ...noise()])).toBe(views.forGroups([...noise(), ...teams.toReversed()]));

  const first = views.forGroups(["a"]);
  for (let bits = 2; bits < 64; bits++) {
    const groups = teams.filter((_, index) => bits & (1 << index));
    expect(idsOf(views.forGroups(groups))).toEqual(groups.map((team) => `${team}/audit`));
  }
  expect(views.forGroups(["a"])).not.toBe(first);
});

test("the example config is valid, and a config is read as Kubernetes mounts it", async () => {
  const example = readFileSync(join(import.meta.dirname, "../../deploy/sign-in/skillquay.yaml"));
  expect(parseConfig(example).sources.map(({ groups }) => groups)).toEqual([undefined, ["finance", "auditors"]]);
  const mounted = folderOf({
    "..2030_01_31/skillquay.yaml": configWith("    groups: [finance]"),
    "..data": { symlink: "..2030_01_31" },
    "skillquay.yaml": { symlink: "..data/skillquay.yaml" },
  });
  const { live } = await companyServer(mounted);
  expect([idsOf(live.current), idsOf(live.viewFor(["finance"]).current)]).toEqual([[], ["finance/audit"]]);
});
