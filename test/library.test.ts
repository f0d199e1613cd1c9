import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, renameSync } from "node:fs";
import { join, resolve } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import express from "express";
import { describe, expect, onTestFinished, test } from "vitest";
import { packCopy } from "../catalog/publish/pack-copy.ts";
import { createServer, lint, openCatalog } from "../index.ts";
import { folderOf, skillMd, writeFiles } from "./support/files.ts";
import { repositoryOf, urlOf } from "./support/git.ts";
import { plantedToken } from "./support/secrets.ts";
import { ping, send } from "./support/serve.ts";

const skills = {
  "skills/deploy/SKILL.md": skillMd("deploy", { body: "Run `run.sh`, and see [the notes](gone.md)." }),
  "skills/deploy/run.sh": "true\n",
};

async function load(url, headers) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  const { content } = await client.callTool({ name: "load_skill", arguments: { id: "deploy" } });
  await client.close();
  return content[0].text;
}

const tarball = await packCopy(".", "tgz");

describe("in a project that has only the packed package", () => {
  const examples = readFileSync("docs/library.md", "utf8").matchAll(/^```js\n(.*?)^```/gms);
  const [linting, reading, mounting] = Array.from(examples, ([, code]) => code);
  const scripts = { "lint.js": linting, "read.js": reading, "mount.js": mounting };
  const cwd = folderOf({ ...skills, ...scripts, "package.json": '{ "type": "module" }' });
  execFileSync("tar", ["-xzf", "-"], { cwd, input: tarball, stdio: "pipe" });
  mkdirSync(join(cwd, "node_modules"));
  renameSync(join(cwd, "package"), join(cwd, "node_modules/skillquay"));

  const run = (...args) => spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
  const check = ["--strict", "--noEmit", "--module", "nodenext"];
  const tsc = (...args) => run(resolve("node_modules/@typescript/native/bin/tsc"), ...check, ...args).stdout;

  test("the page's script lints", () => {
    const stdout = expect.stringMatching(/^deploy\/SKILL.md:\d+ quality\/broken-link .*\n$/);
    expect(run("lint.js")).toMatchObject({ status: 1, stdout, stderr: "" });
  });

  test("the page's script reads a catalog", () => {
    const stdout = expect.stringMatching(/^deploy: .*\n---\n.*the notes/s);
    expect(run("read.js")).toMatchObject({ status: 0, stdout, stderr: "" });
  });

  test("the page's app serves skills beside its own pages, and ends by itself once it is closed", async () => {
    const app = spawn(process.execPath, ["mount.js"], { cwd, env: { ...process.env, PORT: "0", SKILLS_TOKEN: "key" } });
    onTestFinished(() => app.kill("SIGKILL"));
    const url = `http://127.0.0.1:${JSON.parse(await once(app.stdout, "data")).port}`;
    expect(await load(`${url}/mcp`, { authorization: "Bearer key" })).toContain("the notes");
    expect([(await ping(url)).status, (await send(`${url}/health`)).body]).toEqual([401, "The rest of your app"]);
    app.kill("SIGTERM");
    expect([await once(app, "exit"), app.stderr.read()]).toEqual([[0, null], null]);
  });

  test("the types need no other package, and refuse a wrong call", () => {
    const typed = `import { createServer, type Finding, lint, openCatalog } from "skillquay";
      export const findings: Finding[] = (await lint(".")).findings;
      export const ids: number[] = (await openCatalog(".")).skills.map(({ id }) => id);
      await createServer(".", { port: 80 });`;
    writeFiles(cwd, { "typed.ts": typed });
    expect(tsc("typed.ts").match(/^\S+\(\d+/gm)).toEqual(["typed.ts(3", "typed.ts(4"]);
  });

  test("the page's examples fit the types", () => {
    const withNode = ["--skipLibCheck", "--types", "node", "--typeRoots", resolve("node_modules/@types")];
    expect(tsc("--checkJs", ...withNode, ...Object.keys(scripts))).toBe("");
  });
});

test("a git URL is opened and linted as a folder is", async () => {
  const url = urlOf(repositoryOf(skills));
  expect((await openCatalog(`${url}#main:skills`)).skills.map(({ id }) => id)).toEqual(["deploy"]);
  expect((await lint(url)).findings.map(({ rule }) => rule)).toEqual(["quality/broken-link"]);
});

test("with a base, only the change is reported, and no secret is in the report", async () => {
  const secret = plantedToken();
  const folder = writeFiles(repositoryOf(skills), {
    "skills/leaky/SKILL.md": skillMd("leaky", { description: secret }),
  });
  const report = await lint(folder, { base: "main" });
  expect([report.passed, report.findings.map(({ rule }) => rule)]).toEqual([false, ["safety/secret"]]);
  expect(JSON.stringify(report)).not.toContain(secret);
});

test.each([lint, openCatalog, createServer])("%o rejects a source that is not there", async (call) => {
  await expect(call(join(folderOf({}), "gone"))).rejects.toThrow(/There is no folder/);
});

describe("mounted in Express", () => {
  async function mount(options, ...middleware) {
    const server = await createServer(folderOf(skills), options);
    const listener = express()
      .use("/team", ...middleware, server.handle)
      .listen(0, "127.0.0.1");
    onTestFinished(() => server.close().then(() => listener.close()));
    await once(listener, "listening");
    return `http://127.0.0.1:${listener.address().port}/team`;
  }

  test("it works below a path and after a body parser, and leaves the app's globals alone", async () => {
    const before = [Request, Response];
    const url = await mount({}, express.json());
    const [link] = (await load(`${url}/mcp`)).match(/http:\S+\/team\/mcp\/archive\?token=[\w.-]+/);
    expect([(await send(link)).status, [Request, Response]]).toEqual([200, before]);
  });

  test.each([
    [{}, 403],
    [{ token: "" }, 403],
    [{ public: true }, 200],
    [{ token: "key" }, 200],
  ])("with %j, a caller on another machine gets %i, whatever Host it sends", async (options, status) => {
    const fromElsewhere = (request, _, next) => {
      Object.defineProperty(request.socket, "remoteAddress", { value: "192.0.2.1" });
      next();
    };
    const url = await mount(options, fromElsewhere);
    expect((await ping(url, { host: "localhost", authorization: "Bearer key" })).status).toBe(status);
  });
});
