// A marker is planted all over a restricted source, and in all that the first config says of it.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { skillquay } from "../support/cli.ts";
import { companyServer, rpc, STATIC_TOKEN, tokenFor, VERSIONS } from "../support/company.ts";
import { folderOf, skillMd, tempFolder, writeFiles } from "../support/files.ts";
import { repositoryOf, urlOf } from "../support/git.ts";
import { connectStdio } from "../support/mcp.ts";
import { send } from "../support/serve.ts";
import { asSource, SOURCE_KINDS } from "../support/sources.ts";

const MARKER = "zanzibar";

const RESTRICTED = {
  [`${MARKER}-ledger/SKILL.md`]: skillMd(`${MARKER}-ledger`, {
    description: `Deploys the ${MARKER} ledger service to production. Use when asked to deploy.`,
    extra: `metadata: { version: "2.0.0", category: ${MARKER}, tags: ${MARKER}, author: ${MARKER} }`,
  }),
  [`${MARKER}-ledger/references/${MARKER}.md`]: MARKER,
  "audit/SKILL.md": skillMd("audit", { description: `Audits ${MARKER} books. Use for an audit.`, body: MARKER }),
  "skillquay.yaml": `title: ${MARKER}\npacks: { ${MARKER}: { skills: [audit] } }\nremoved: { gone: ${MARKER} }`,
};

const SKILLS = {
  "deploy/SKILL.md": skillMd("deploy", { description: "Deploys a service to production. Use when asked to deploy." }),
  "deploy/references/hosts.md": "Hosts",
  "review/SKILL.md": skillMd("review"),
  "report/SKILL.md": skillMd("report", { extra: "metadata: { requires: finance/audit }" }),
};

const configWith = (source) => `
sources: [{ source: ${JSON.stringify(source)}, scope: finance, groups: [finance, ${MARKER}] }]
featured: [finance/${MARKER}-ledger, deploy]
packs:
  ${MARKER}-only: { description: ${MARKER}, skills: [finance/audit] }
  mixed: { skills: [deploy, finance/${MARKER}-ledger] }
renames: { books: finance/${MARKER}-ledger, finance/${MARKER}-old: review }
removed: { finance/deleted: ${MARKER}, moved: It is finance/${MARKER}-ledger now. }
deprecated:
  report: { reason: See the ${MARKER} ledger., successor: finance/${MARKER}-ledger }
  finance/audit: { reason: ${MARKER} }
withdrawn: { finance/${MARKER}-ledger@1.0.0: ${MARKER}, books@0.9.0: ${MARKER}, finance/audit@9.0.0: ${MARKER} }
`;

/** What the config would be if the restricted source had never existed. */
const CONFIG_WITHOUT = `
featured: [deploy]
packs: { mixed: { skills: [deploy] } }
removed: { moved: Ask the catalog's maintainers why. }
deprecated: { report: {} }
`;

const USAGE = JSON.stringify({
  schemaVersion: 1,
  skills: [{ id: `finance/${MARKER}-ledger`, loads: 9, recentLoads: 9, earlierLoads: 0 }],
});

const catalogWith = (source, more) => ({
  ...SKILLS,
  "skillquay.yaml": configWith(source),
  "usage.json": USAGE,
  ...more,
});
const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

const tool = (name, input) => ["tools/call", { name, arguments: input }];
const IDS = [
  ...["deploy", "review", "report", "audit", "books", "books@0.9.0", "moved", "pack:mixed", "zanzibur-ledger"],
  ...["audit", "audit@9.0.0", "audti", "deleted", "gone", "zanzibur-ledger"].map((id) => `finance/${id}`),
];
const QUERIES = ["deploy a service", "audit the books", "zanzibur", "zanzib", "ledger", "finance"];

/** None holds the marker, since errors repeat what they were asked. */
const REQUESTS = [
  ["initialize", { protocolVersion: VERSIONS[1], capabilities: {}, clientInfo: { name: "test", version: "1" } }],
  ...["server/discover", "tools/list", "prompts/list", "resources/list", "resources/templates/list", "skills/list"].map(
    (method) => [method],
  ),
  ...[{}, { queries: QUERIES }, { category: "zanzibur" }, { tag: "zanzibur" }, { author: "zanzibur" }].map((input) =>
    tool("search_skills", input),
  ),
  tool("search_skills", { prompt: "Deploy the ledger service to production" }),
  ...QUERIES.map((query) => tool("search_skills", { query })),
  ...IDS.flatMap((id) => [
    tool("load_skill", { id }),
    tool("read_skill_file", { id, path: "SKILL.md" }),
    tool("report_outcome", { outcomes: [{ id, outcome: "read", reason: "Test." }] }),
    ["skills/get", { uri: `skill://${id}/SKILL.md` }],
    ["resources/read", { uri: `skill://${id}/SKILL.md` }],
    ["resources/directory/read", { uri: `skill://${id}` }],
  ]),
  ["prompts/get", { name: "finance.audit" }],
  ...["", ...QUERIES, ...IDS].flatMap((value) => [
    ["prompts/get", { name: "skill", arguments: { task: value } }],
    ["completion/complete", { ref: { type: "ref/prompt", name: "skill" }, argument: { name: "task", value } }],
  ]),
];

const PATHS = ["/health", "/.well-known/mcp.json", "/.well-known/oauth-protected-resource/mcp", "/manifest.json"];

/** Every reply that this token can get, whole but for its date and the catalog's revision. */
async function repliesTo(url, token, version) {
  const asked = [
    ...REQUESTS.map(([method, params]) => [
      params?.name && method === "tools/call" ? params.name : method,
      "/mcp",
      rpc(token, version, method, params),
    ]),
    ...PATHS.map((path) => [path, path, { headers: { authorization: `Bearer ${token}` } }]),
  ];
  const replies = [];
  for (const [name, path, options] of asked) {
    const { status, headers, body } = await send(url + path, options);
    expect(headers["cache-control"]).toContain("no-store");
    expect(body).not.toContain('"cacheScope":"public"');
    replies.push({ name, status, headers: { ...headers, date: "" }, body: body.replace(/"revision":"[^"]+"/, "") });
  }
  return replies;
}

const withMarker = (replies) => replies.filter((reply) => JSON.stringify(reply).toLowerCase().includes(MARKER));
const startServer = (files) =>
  companyServer(folderOf(files), { mcp: { tools: ["feedback"], usageLog: join(tempFolder(), "usage.jsonl") } });

test.each(VERSIONS)("in protocol %s, a member finds the marker in every kind of reply", async (version) => {
  const { url } = await startServer(catalogWith(folderOf(RESTRICTED)));
  const names = withMarker(await repliesTo(url, await tokenFor("sales", "finance"), version)).map(({ name }) => name);
  expect([...new Set(names)].sort()).toEqual(
    [
      "tools/list",
      ...["search_skills", "load_skill", "read_skill_file", "report_outcome"],
      ...["prompts/list", "prompts/get", "completion/complete", "skills/list", "skills/get", "resources/read"],
    ].sort(),
  );
});

test.each([
  ["folder", VERSIONS[0], () => tokenFor("sales", "Finance", "all")],
  ["git", VERSIONS[1], () => tokenFor()],
  ["manifest", VERSIONS[0], () => STATIC_TOKEN],
])("with a restricted %s, an outsider gets the replies of a server without it", async (kind, version, makeToken) => {
  const { url } = await startServer(catalogWith(await asSource(kind, repositoryOf(RESTRICTED))));
  const without = await startServer({ ...SKILLS, "skillquay.yaml": CONFIG_WITHOUT });
  // Whatever the server keeps from a member's call must not reach the outsider.
  const [method, params] = tool("search_skills", {});
  expect((await send(`${url}/mcp`, rpc(await tokenFor("finance"), version, method, params))).body).toContain(MARKER);

  const replies = await repliesTo(url, await makeToken(), version);
  expect(withMarker(replies)).toEqual([]);
  expect(replies).toEqual(await repliesTo(without.url, await makeToken(), version));
});

test("only members hear of a restricted source's changes and failures", async () => {
  const restricted = folderOf(inFolder(MARKER, RESTRICTED));
  const folder = folderOf(catalogWith(join(restricted, MARKER)));
  const { url, live, health, warnings, close } = await companyServer(folder);
  const [member, outsider] = [await tokenFor("finance"), await tokenFor("sales")];
  const notifications = {
    resourcesListChanged: true,
    promptsListChanged: true,
    resourceSubscriptions: ["skill://finance/audit/SKILL.md"],
  };
  const streams = [];
  for (const token of [member, outsider]) {
    const headers = { authorization: `Bearer ${token}`, "mcp-protocol-version": VERSIONS[1] };
    streams.push(await fetch(`${url}/mcp`, rpc(token, VERSIONS[0], "subscriptions/listen", { notifications })));
    streams.push(await fetch(`${url}/mcp`, { headers }));
  }
  const before = await health(outsider);

  writeFiles(restricted, { [`${MARKER}/audit/SKILL.md`]: skillMd("audit") });
  writeFiles(folder, { "skillquay.yaml": configWith(join(restricted, MARKER)).replace("@1.0.0", "@2.0.0") });
  await live.refresh();
  rmSync(restricted, { recursive: true });
  await live.refresh();
  expect([await health(outsider), await health()]).toEqual([before, { status: "ok", stale: false }]);
  expect(await health(member)).toMatchObject({ stale: true, staleReason: expect.stringContaining("finance:") });
  expect(warnings.join()).toContain(MARKER);

  await close();
  const heard = await Promise.all(
    streams.map(async (stream) => (await stream.text()).match(/(resources|prompts)\/(list_changed|updated)/g)),
  );
  expect(heard.map((methods) => [...new Set(methods)].sort())).toEqual([
    ["prompts/list_changed", "resources/list_changed", "resources/updated"],
    ["prompts/list_changed", "resources/list_changed"],
    [],
    [],
  ]);
});

function textOfFolder(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files
    .map(({ parentPath, name }) => join(parentPath, name))
    .map((path) => `${path} ${readFileSync(path, "latin1")}`)
    .join("\n");
}

describe("no other command gives out a restricted source", () => {
  async function expectCleanBuild(...args) {
    const out = join(tempFolder(), "site");
    const { code, stdout, stderr } = await skillquay(["build", ...args, "--no-site", "--out", out]);
    expect([code, stdout], stderr).toEqual([0, expect.stringMatching(/^Built [1-4] skills? /)]);
    expect((textOfFolder(out) + stderr).match(new RegExp(`.{0,80}${MARKER}`, "gi"))).toBeNull();
    return stderr;
  }

  test("build leaves it out, and says nothing of what is in it", async () => {
    const stderr = await expectCleanBuild(folderOf(catalogWith(join(folderOf(inFolder(MARKER, RESTRICTED)), MARKER))));
    expect(stderr).toContain('Left out 1 source with "groups"');
  });

  const withFolder = () =>
    repositoryOf(
      catalogWith("./teams/money [a]", {
        ...inFolder("teams/money [a]", RESTRICTED),
        "tools/lint/SKILL.md": skillMd("lint"),
      }),
    );

  test.each(SOURCE_KINDS)("when it is a folder of the catalog's own repository, read as a %s", async (kind) => {
    await expectCleanBuild(await asSource(kind, withFolder()));
  });

  test("when the catalog is read in part, or as an additional source", async () => {
    const checkout = withFolder();
    await expectCleanBuild(join(checkout, "tools"));
    await expectCleanBuild(folderOf({ "skillquay.yaml": `sources: [{ source: "${urlOf(checkout)}", scope: all }]` }));
    const named = await skillquay(["build", join(checkout, "teams/money [a]"), "--no-site", "--out", tempFolder()]);
    expect(named).toMatchObject({ code: 1, stderr: expect.stringContaining("so it is not built") });
  });

  test("stdio and the local commands leave it out", async () => {
    const cwd = folderOf(catalogWith(folderOf(RESTRICTED)));
    const { call } = await connectStdio([cwd]);
    const outputs = [(await call("search_skills", { query: "deploy" })).text];
    for (const args of [
      ["list", "--format", "json"],
      ["search", "deploy"],
    ])
      outputs.push((await skillquay(args, { cwd })).stdout);
    for (const output of outputs) expect([output.includes("deploy"), output.includes(MARKER)]).toEqual([true, false]);
    const installed = await skillquay(["install", "finance/audit", "--from", cwd, "--dir", "skills"], {
      cwd: tempFolder(),
    });
    expect(installed).toMatchObject({ code: 1, stderr: expect.stringContaining("No skill has the id") });
  });
});
