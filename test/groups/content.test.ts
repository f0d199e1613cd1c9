// What is restricted stays so, wherever else a config makes it turn up.
import { cpSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { lintPath } from "../../catalog/gate/gate.ts";
import { LiveCatalog } from "../../catalog/live/live-catalog.ts";
import { openCatalog } from "../../catalog/sources/open-catalog.ts";
import { addressOf, placesOf } from "../../catalog/sources/restricted/places.ts";
import { skillquay } from "../support/cli.ts";
import { folderOf, skillMd, tempFolder, writeFiles } from "../support/files.ts";
import { commit, git, repositoryOf, urlOf } from "../support/git.ts";
import { hostRepository } from "../support/git-http.ts";
import { publish } from "../support/sources.ts";

const skill = (path, more) => ({ [`${path}/SKILL.md`]: skillMd(path.split("/").at(-1), more) });
const config = (sources, more) => ({ "skillquay.yaml": JSON.stringify({ sources, ...more }) });
const fin = (source, more) => ({ source, scope: "fin", groups: ["finance"], ...more });
const hubOf = (...sources) => folderOf({ ...skill("own"), ...config(sources) });
const idsOf = ({ skills }) => skills.map(({ id }) => id);
const build = (location, more) => openCatalog([{ location, ...more }], { publishing: true });

async function serve(location) {
  const live = await LiveCatalog.start([{ location }], { refreshMs: 0, opensRestricted: true });
  onTestFinished(() => live.close());
  return live;
}

function copyOf(folder) {
  const copy = tempFolder();
  cpSync(folder, copy, { recursive: true, verbatimSymlinks: true, filter: (path) => !path.endsWith(".git") });
  return copy;
}

const COMPANY = { ...skill("public/deploy"), ...skill("finance/payroll"), "finance/payroll/rates.md": "Rates" };

describe("a restricted folder that is not where the config says", () => {
  const renamed = () =>
    repositoryOf({
      ...skill("deploy"),
      ...skill("team/payroll"),
      "finance/README.md": "",
      ...config([fin("finance")]),
    });

  test("fails lint and build, from a clone too", async () => {
    const checkout = renamed();
    await expect(lintPath(checkout)).rejects.toThrow("The restricted source fin cannot be read");
    await expect(build(checkout)).rejects.toThrow("The restricted source fin cannot be read");
    await expect(build(urlOf(checkout))).rejects.toThrow("no skills to publish");
    await expect(build(join(checkout, "team"))).rejects.toThrow();
  });

  test("leaves that catalog out of a server, and no other", async () => {
    expect(idsOf((await serve(renamed())).current)).toEqual([]);
    expect(idsOf((await serve(hubOf({ source: urlOf(renamed()), scope: "all" }))).current)).toEqual(["own"]);
  });

  test("is not looked for in the past, where only configs are read", async () => {
    const deploy = (version) => skill("public/deploy", { extra: `metadata: { version: "${version}" }` });
    const first = { ...COMPANY, ...deploy("1.0.0"), ...config([fin("finance")], { history: "all" }) };
    const { skills } = await build(repositoryOf(first, deploy("2.0.0")));
    expect(skills).toMatchObject([{ id: "deploy", releases: [{ version: "1.0.0" }] }]);
  });

  test("is no mistake if git ignores it", async () => {
    const checkout = repositoryOf({ ...skill("deploy"), ".gitignore": "/finance", ...config([fin("finance")]) });
    expect(idsOf(await build(urlOf(checkout)))).toEqual(["deploy"]);
  });

  test.each([
    ["of the catalog", (company) => writeFiles(company, config([fin("finance")]))],
    ["named by its whole path", (company) => writeFiles(company, config([fin(join(company, "finance"))]))],
    ["of another source", (company) => hubOf({ source: company, scope: "all" }, fin(company, { path: "finance" }))],
    [
      "of a URL",
      (company) => hubOf({ source: urlOf(company), scope: "all" }, fin(urlOf(company), { path: "finance" })),
    ],
  ])("stays hidden when a folder %s is renamed under a running server", async (_, catalogOf) => {
    const company = repositoryOf(COMPANY);
    const live = await serve(catalogOf(company));
    expect(idsOf(live.current).join()).toMatch(/^(?!.*payroll).*deploy/);
    renameSync(join(company, "finance"), join(company, "money"));
    commit(company, skill("money/bonus"));
    await live.refresh();
    expect(idsOf(live.current).join()).not.toMatch(/payroll|bonus/);
    renameSync(join(company, "money"), join(company, "finance"));
    commit(company, {});
    await live.refresh();
    expect(idsOf(live.current).join()).toMatch(/^(?!.*(payroll|bonus)).*deploy/);
  });
});

describe("a public source that contains the restricted one is served without it", () => {
  const company = repositoryOf(COMPANY);
  git(company, "tag", "v1");
  commit(company, { ...skill("finance/payroll", { description: "Pays." }), ...skill("finance/bonus") });
  const finance = join(company, "finance");
  const link = join(folderOf({ link: { symlink: finance } }), "link");

  test.each([
    ["at a ref", () => [{ source: company, ref: "v1" }, fin(finance)]],
    ["when the restricted one has a ref", () => [{ source: company }, fin(finance, { ref: "v1" })]],
    ["by a file URL", () => [{ source: `${urlOf(company)}/.git` }, fin(finance)]],
    ["when the restricted one is a link", () => [{ source: company }, fin(link)]],
    ["as a copy without .git", () => [{ source: copyOf(company) }, fin(finance, { ref: "v1" })]],
    ["when the restricted one is a copy", () => [{ source: company }, fin(join(copyOf(company), "finance"))]],
    ["as a manifest", async () => [{ source: await publish(company) }, fin(finance)]],
    ["on a server", async () => [{ source: (await hostRepository(company)).url }, fin(finance)]],
  ])("%s", async (_, sourcesOf) => {
    const [all, restricted] = await sourcesOf();
    const { manifest } = await build(hubOf({ ...all, scope: "all" }, restricted));
    expect(idsOf(manifest)).toEqual(["all/deploy", "own"]);
    expect(JSON.stringify(manifest)).not.toMatch(/payroll|bonus/);
  });

  test("in the gate's report too", async () => {
    const sources = [{ source: urlOf(company), scope: "all" }, fin(urlOf(company), { path: "finance" })];
    const { change } = await lintPath(writeFiles(repositoryOf(skill("own")), config(sources)), { base: "main" });
    expect(change.skills.map(({ id }) => id)).toEqual(["all/deploy"]);
  });

  test("and so is one for another group", async () => {
    const staff = { source: company, scope: "all", groups: ["staff"] };
    const live = await serve(hubOf(staff, fin(finance)));
    expect(idsOf(live.viewFor(["staff"]).current)).toEqual(["all/deploy", "own"]);
    expect(idsOf(live.viewFor(["finance"]).current)).toEqual(["fin/bonus", "fin/payroll", "own"]);
  });

  test.each([
    ["whole path", (checkout) => fin(join(checkout, "skills/finance"))],
    ["URL", (checkout) => fin(urlOf(checkout), { path: "skills/finance" })],
  ])("and so is a catalog that names it by its %s, also where its sources are ignored", async (_, entryFor) => {
    const checkout = repositoryOf({ ...skill("skills/deploy"), ...skill("skills/finance/payroll") });
    commit(checkout, config([entryFor(checkout)]));
    for (const location of [checkout, urlOf(checkout), join(checkout, "skills")]) {
      expect(idsOf(await build(location))).toEqual(["deploy"]);
    }
    expect(idsOf(await build(hubOf({ source: checkout, scope: "all" })))).toEqual(["all/deploy", "own"]);
  });

  test.each([String, urlOf])("and a copy beside it fails the build, and is not served", async (locate) => {
    const checkout = repositoryOf({ ...COMPANY, ...skill("old/payroll"), ...config([fin("finance")]) });
    await expect(build(locate(checkout))).rejects.toThrow("cannot be told apart");
    expect(idsOf(await openCatalog([{ location: locate(checkout) }]))).toEqual(["deploy"]);
  });

  test.each([String, urlOf])("and so is a catalog that names it through a link", async (locate) => {
    const checkout = repositoryOf({ ...COMPANY, money: { symlink: "finance" }, ...config([fin("money")]) });
    expect(idsOf(await build(locate(checkout)))).toEqual(["deploy"]);
  });
});

describe("a public source that cannot be told apart from the restricted one", () => {
  const finance = repositoryOf({ ...skill("payroll"), ...skill("bonus") });
  const edited = () => writeFiles(copyOf(finance), { ...skill("payroll", { body: "Edited." }), ...skill("newer") });

  test.each([
    ["the same one, at its branch", () => ({ source: urlOf(finance), ref: "main" })],
    ["a copy that has moved on", () => ({ source: edited() })],
    ["its build", async () => ({ source: await publish(finance) })],
  ])("fails lint and build, and a server leaves it out: %s", async (_, sourceOf) => {
    const hub = hubOf({ ...(await sourceOf()), scope: "all" }, fin(finance));
    await expect(lintPath(hub)).rejects.toThrow("cannot be told apart");
    await expect(build(hub)).rejects.toThrow("cannot be told apart");
    expect(idsOf((await serve(hub)).current)).toEqual(["own"]);
  });

  test("is not one with a namesake or the same licence", async () => {
    const licence = (folder) => ({ [`${folder}/LICENSE`]: "Ours" });
    const restricted = folderOf({ ...skill("skills/audit"), ...licence("skills/audit") });
    const open = folderOf({ ...skill("skills/audit", { description: "Audits code." }), ...licence("skills/audit") });
    expect(idsOf(await build(hubOf({ source: open, scope: "all" }, fin(restricted))))).toEqual(["all/audit", "own"]);
  });
});

describe("a config whose sources are ignored", () => {
  test.each([
    fin("git@work-alias:acme/skills.git", { path: "finance" }),
    fin("git@work-alias:acme/skills.git", { path: "finance/payroll" }),
    fin("https://git.example.com/acme/finance.git", { path: "skills" }),
    fin("/srv/company/finance"),
    fin("../company/finance/skills"),
  ])("keeps out the folder that %j may mean", async (entry) => {
    const { manifest } = await build(urlOf(repositoryOf({ ...COMPANY, ...config([entry]) })));
    expect(idsOf(manifest)).toEqual(["deploy"]);
    expect(JSON.stringify(manifest)).not.toContain("payroll");
  });

  test("loses no folder with a name that any catalog has, and none once the source is read", async () => {
    const remote = fin("https://git.example.com/finance/skills.git", { path: "plugins" });
    expect(idsOf(await build(urlOf(repositoryOf({ ...skill("plugins/a"), ...config([remote]) }))))).toEqual(["a"]);
    const finance = join(folderOf(skill("finance/payroll")), "finance");
    const checkout = repositoryOf({ ...skill("team/finance/tips"), ...config([fin(finance), { source: "team" }]) });
    expect(idsOf(await build(checkout))).toEqual(["team/tips", "tips"]);
  });

  test("keeps out what was vendored from a restricted source", async () => {
    const { url } = await hostRepository(repositoryOf(skill("payroll")));
    const checkout = repositoryOf(skill("deploy"));
    await skillquay(["install", "payroll", "--from", url, "--dir", "vendor"], { cwd: checkout });
    commit(checkout, {});
    expect(idsOf(await build(urlOf(checkout)))).toEqual(["deploy", "payroll"]);
    commit(checkout, config([fin(url, { ref: "main" })]));
    expect(idsOf(await build(urlOf(checkout)))).toEqual(["deploy"]);
  });

  test("holds for the sources that are named beside it", async () => {
    const finance = urlOf(repositoryOf(skill("payroll")));
    const hub = urlOf(repositoryOf({ ...skill("own"), ...config([fin(finance)]) }));
    expect(idsOf(await openCatalog([{ location: hub }, { location: finance, scope: "x" }]))).toEqual(["own"]);
  });

  test.each([
    ["its folder", (company) => ({ source: join(company, "finance") })],
    ["one of its skills", (company) => ({ source: company, path: "finance/payroll" })],
    ["it at a ref", (company) => ({ source: join(company, "finance"), ref: "main" })],
    ["it in a copy without .git", (company) => ({ source: join(copyOf(company), "finance") })],
  ])("holds when another catalog lists %s with no groups", async (_, sourceOf) => {
    const company = repositoryOf({ ...COMPANY, ...config([fin("finance")]) });
    const listed = { ...sourceOf(company), scope: "x" };
    await expect(build(hubOf(listed))).rejects.toThrow("cannot be told apart");
    expect(idsOf((await serve(hubOf(listed))).current)).toEqual(["own"]);
    const live = await serve(hubOf({ ...listed, groups: ["audit"] }));
    expect(idsOf(live.viewFor(["audit"]).current)).toEqual(["own", "x/payroll"]);
    expect(idsOf(await openCatalog([{ location: join(company, "finance") }]))).toEqual(["payroll"]);
  });
});

test.each([String, urlOf])("a folder is restricted at a ref from before it had groups", async (locate) => {
  const company = repositoryOf(COMPANY);
  git(company, "tag", "v1");
  commit(company, config([fin("finance")]));
  expect(idsOf(await build(locate(company), { ref: "v1" }))).toEqual(["deploy"]);
  await expect(build(locate(company), { ref: "v1", path: "finance" })).rejects.toThrow("cannot be told apart");
  expect(idsOf(await build(hubOf({ source: locate(company), ref: "v1", scope: "x" })))).toEqual(["own", "x/deploy"]);
});

test.each([
  ["the catalog's", config([fin("finance")], { withdrawn: { "payroll@0.1.0": "Wrong rates." } })],
  ["its own", { ...config([fin("finance")]), "finance/skillquay.yaml": "withdrawn: { bonus: Wrong rates. }" }],
  [
    "a public source's",
    config([fin("finance"), { source: "public" }], {
      exclude: ["public"],
      withdrawn: { "payroll@0.1.0": "Wrong rates." },
    }),
  ],
])("only members hear what %s config withdraws in a restricted folder", async (_, configs) => {
  const company = repositoryOf({ ...COMPANY, ...skill("own"), ...configs });
  for (const location of [company, urlOf(company), join(company, "own")]) {
    expect((await build(location)).manifest.unavailable).toEqual([]);
  }
  const { unavailable } = (await serve(company)).viewFor(["finance"]).current.manifest;
  expect(unavailable).toMatchObject([{ id: expect.stringMatching(/^fin\//), reason: "Wrong rates." }]);
});

describe("a public skill does not carry a restricted file", () => {
  const PLUGIN = {
    ".claude-plugin/plugin.json": '{"name":"ops"}',
    ...skill("skills/finance/payroll"),
    "skills/finance/payroll/rates.md": "Rates",
  };
  const naming = (version) =>
    skill("skills/public/deploy", {
      body: "See ../../finance/payroll/rates.md",
      extra: `metadata: { version: "${version}" }`,
    });

  test.each([
    ["at a ref", (company) => ({ source: join(company, "skills/public"), ref: "main" })],
    ["in a copy", (company) => ({ source: join(copyOf(company), "skills/public") })],
    ["in a build", async (company) => ({ source: await publish(join(company, "skills/public")) })],
  ])("as a shared file %s, now or in a past release", async (_, sourceOf) => {
    const company = repositoryOf(
      { ...PLUGIN, ...naming("1.0.0"), "skillquay.yaml": "history: all" },
      { ...naming("2.0.0"), "skills/finance/payroll/rates.md": "New rates" },
    );
    const open = { ...(await sourceOf(company)), scope: "all" };
    expect(JSON.stringify((await build(hubOf(open))).manifest)).toContain("rates.md");
    const { manifest } = await build(hubOf(open, fin(join(company, "skills/finance"))));
    expect(idsOf(manifest)).toEqual(["all/deploy", "own"]);
    expect(JSON.stringify(manifest)).not.toContain("payroll");
  });

  test("in a release from before the file moved to another repository", async () => {
    const licence = (folder) => ({ [`${folder}/LICENSE`]: "Ours" });
    const finance = folderOf({ ...skill("payroll"), ...licence("payroll"), "payroll/rates.md": "Rates" });
    const deploy = (version) => skill("deploy", { extra: `metadata: { version: "${version}" }` });
    const checkout = repositoryOf(
      { ...deploy("1.0.0"), ...licence("deploy"), "deploy/rates.md": "Rates" },
      { ...deploy("2.0.0"), "deploy/rates.md": null },
      { ...deploy("3.0.0"), ...config([fin(finance)], { history: "all" }) },
    );
    expect((await build(checkout)).skills).toMatchObject([{ id: "deploy", releases: [{ version: "2.0.0" }] }]);
  });

  test("in a release from before the file moved and left a note in its place", async () => {
    const finance = folderOf({ ...skill("payroll"), "payroll/rates.md": "Rates" });
    const deploy = (version) => skill("deploy", { extra: `metadata: { version: "${version}" }` });
    const checkout = repositoryOf(
      { ...deploy("1.0.0"), "deploy/rates.md": "Rates" },
      { ...deploy("2.0.0"), "deploy/rates.md": "Ask finance." },
      { ...deploy("3.0.0"), ...config([fin(finance)], { history: "all" }) },
    );
    expect((await build(checkout)).skills).toMatchObject([{ id: "deploy", releases: [{ version: "2.0.0" }] }]);
  });

  test("by a link", async () => {
    const company = repositoryOf({
      ...COMPANY,
      ...skill("public/report"),
      "finance/notes.md": "Notes",
      "public/report/notes.md": { symlink: "../../finance/notes.md" },
    });
    const hub = hubOf({ source: company, scope: "all" }, fin(join(company, "finance")));
    expect(idsOf(await build(hub))).toEqual(["all/deploy", "own"]);
  });
});

test("a restricted source that is down fails a build, and a server keeps only what is from elsewhere", async () => {
  const company = repositoryOf(COMPANY);
  const gone = repositoryOf(skill("payroll"));
  const sources = [
    { source: repositoryOf(skill("lint")), scope: "tools" },
    { source: copyOf(company), scope: "copy" },
  ];
  const hub = hubOf(...sources, fin(urlOf(gone)));
  rmSync(gone, { recursive: true });
  await expect(build(hub)).rejects.toThrow("The restricted source fin cannot be read");
  expect(idsOf((await serve(hub)).current)).toEqual(["own", "tools/lint"]);
});

test.each([
  "git@git.example.com:Acme/Skills.git",
  "ssh://git@ssh.git.example.com:443/acme/skills",
  "git+https://user:secret@GIT.example.com/acme/skills.GIT/",
  "http://git.example.com/acme/skills",
])("%s is the same repository as its https address", async (location) => {
  expect((await placesOf({ location, path: "./Finance/" })).map((place) => addressOf(place))).toEqual([
    "git.example.com/acme/skills/finance",
  ]);
});
