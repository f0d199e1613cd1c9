import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BIN, skillquay } from "./support/cli.ts";
import { folderOf, skillMd, tempFolder, writeFiles } from "./support/files.ts";
import { listen } from "./support/http.ts";
import { connectHttp, connectStdio, hitsIn } from "./support/mcp.ts";
import { eventually, JSON_HEADERS, ping, send, serveHttp } from "./support/serve.ts";

const SKILLS = { "rotate-keys/SKILL.md": skillMd("rotate-keys") };
const BROKEN = { "broken.zip": "not an archive" };
const folder = folderOf(SKILLS);

const lines = (...messages) => messages.map((message) => JSON.stringify({ jsonrpc: "2.0", ...message })).join("\n");
const _meta = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};
const search = (id) => ({
  id,
  method: "tools/call",
  params: { name: "search_skills", arguments: { query: "rotate keys" }, _meta },
});
const messagesIn = (stdout) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("on stdio", () => {
  test("answers all that it was asked before stdin ended, with nothing else on stdout", async () => {
    const listening = {
      id: "news",
      method: "subscriptions/listen",
      params: { notifications: { resourcesListChanged: true }, _meta },
    };
    const cancelled = { method: "notifications/cancelled", params: { requestId: 3 } };
    const input = `not json\r\n${lines(search(1), listening, search(3), cancelled, search(2))}`;
    const { code, stdout, stderr } = await skillquay([], { cwd: folderOf({ ...SKILLS, ...BROKEN }), input });

    const answers = new Map(messagesIn(stdout).map(({ id, result }) => [id, result]));
    for (const id of [1, 2]) expect(hitsIn(answers.get(id).content[0].text)).toEqual(["rotate-keys"]);
    expect(answers.get("news")).toMatchObject({ resultType: "complete" });
    expect(stderr).toMatch(/^warning: .*broken/);
    expect(code).toBe(0);
  });

  test("answers messages in which a gateway has filled what is absent with empty values", async () => {
    const call = (method, params) => ({ method, params: { _meta: { ..._meta, progressToken: null }, ...params } });
    const requests = [
      call("tools/list", { cursor: null }),
      call("skills/list", { cursor: "" }),
      ...[null, [], "", '{"query":"keys"}'].map((sent) =>
        call("tools/call", { name: "search_skills", arguments: sent }),
      ),
      ...[{ task: null }, { task: 0 }, { Task: "rotate-keys", wait_for_previous: true }].map((sent) =>
        call("prompts/get", { name: "skill", arguments: sent }),
      ),
      call("prompts/get", { name: "skill", arguments: { tsak: "keys" } }),
    ];
    const { stdout } = await skillquay(["serve", folder], {
      input: lines(...requests.map((each, id) => ({ id, ...each }))),
    });
    const answers = messagesIn(stdout).sort((a, b) => a.id - b.id);
    expect(answers.map(({ result, error }) => error?.message ?? Boolean(result.isError))).toEqual([
      ...Array(9).fill(false),
      expect.stringContaining("Did you mean task?"),
    ]);
    expect(answers[8].result.messages[0].content.text).toContain("Skill rotate-keys");
  });

  test("ends at once when it is asked nothing, whatever PORT holds", async () => {
    const result = await skillquay(["serve", folder], { env: { PORT: "tcp://x" } });
    expect(result).toEqual({ code: 0, stdout: "", stderr: "" });
  });

  test("loads no HTTP server", async () => {
    const report = "process.on('exit',()=>console.error(process.moduleLoadList.join()))";
    const env = { NODE_OPTIONS: `--import=data:text/javascript,${report}` };
    const { stderr } = await skillquay(["serve", folder], { env, input: lines(search(1)) });
    expect(stderr.split(",")).toContain("NativeModule stream");
    expect(stderr).not.toContain("_http_server");
  });

  test("ends with a failure on a line past the limit, though stdin stays open", async () => {
    const child = spawn(process.execPath, [BIN, "serve", folder]);
    child.stdin.on("error", () => {}).write(" ".repeat(11 * 1024 * 1024));
    expect(await once(child, "close")).toEqual([1, null]);
  });

  test("follows its source, and names a skill that goes missing once", async () => {
    const source = folderOf(SKILLS);
    const { call, stderr } = await connectStdio([source, "--refresh", "100ms"]);
    for (const id of ["brew-tea", "fold-maps"]) {
      writeFiles(source, { ...BROKEN, [`${id}/SKILL.md`]: skillMd(id) });
      await eventually(async () => expect((await call("load_skill", { id })).isError).toBe(false));
    }
    await eventually(() => expect(stderr().match(/^warning: .*broken/gm)).toHaveLength(1));
  });
});

describe("over HTTP", () => {
  test("logs JSON lines that hold no token and no query", async () => {
    const env = { SKILLQUAY_AUTH_TOKEN: "hush-old,hush-new" };
    const { url, endpoint, lines, events } = await serveHttp([folderOf({ ...SKILLS, ...BROKEN })], { env });
    const { call } = await connectHttp(endpoint, { token: "hush-new" });
    await call("search_skills", { query: "hush query" });
    await ping(url, { authorization: "Bearer hush-wrong" });
    const headers = { ...JSON_HEADERS, authorization: "Bearer hush-old" };
    await send(`${endpoint}?token=hush`, { method: "POST", headers, body: '{"query": "hush' });
    await send(`${url}/hush`);

    await eventually(() =>
      expect(
        events("request")
          .slice(-4)
          .map(({ status }) => status),
      ).toEqual([200, 401, 400, 404]),
    );
    expect(events("request").at(-4)).toMatchObject({ client: "127.0.0.1", rpc: "tools/call", tool: "search_skills" });
    expect(events("warning")).toMatchObject([{ level: "warn", message: expect.stringContaining("broken") }]);
    expect(lines.join("\n")).not.toContain("hush");
  });

  test("takes its policy from the flags", async () => {
    const flags = "--allowed-host a.example --allowed-origin https://b.example --trusted-proxy loopback --rate-limit 1";
    const { url } = await serveHttp([folder, ...flags.split(" ")]);
    const from = async (address, headers) => (await ping(url, { "x-forwarded-for": address, ...headers })).status;
    expect(await from("192.0.2.1", { host: "a.example", origin: "https://b.example" })).toBe(200);
    expect(await from("192.0.2.1")).toBe(429);
    expect(await from("192.0.2.2", { host: "c.example" })).toBe(403);
  });

  test.skipIf(process.platform === "win32")("on SIGTERM closes its subscriptions and exits 0", async () => {
    const { endpoint, child, exited, lines } = await serveHttp([folder, "--quiet"]);
    const subscription = await (await connectHttp(endpoint)).client.listen({ resourcesListChanged: true });
    child.kill("SIGTERM");
    expect(await subscription.closed).toBe("graceful");
    expect(await exited).toEqual([0, null]);
    expect(lines.map((line) => JSON.parse(line).event)).toEqual(["listening", "draining", "stopped"]);
  });
});

describe("refusing to start", async () => {
  const missing = join(tempFolder(), "missing");
  const { port } = new URL((await listen(() => {})).url);

  test.each([
    ["a missing source", [missing], {}, 1, /There is no folder/],
    ["a missing source over HTTP", [missing, "--http"], {}, 1, /There is no folder/],
    ["a port in use", [folder, "--http"], { PORT: port }, 1, /Port \d+ on 127.0.0.1 is in use/],
    // With a missing source these could not come to listen, even if the guard failed.
    ["an open address", [missing, "--http", "--host", "0.0.0.0"], {}, 1, /SKILLQUAY_AUTH_TOKEN, or pass --public/],
    ["an empty token", [missing, "--http"], { SKILLQUAY_HOST: "::", SKILLQUAY_AUTH_TOKEN: " " }, 1, /--public/],
    ["--port without --http", [folder, "--port", "1"], {}, 2, /add --http/],
    ["a wrong PORT", [folder, "--http"], { PORT: "eighty" }, 2, /PORT is "eighty"/],
    ["a wrong proxy", [folder, "--http", "--trusted-proxy", "nginx"], {}, 2, /--trusted-proxy takes addresses/],
    ["an unknown tool", [folder, "--tools", "lint,paint"], {}, 2, /paint/],
    ["the install tool over HTTP", [folder, "--http", "--port", "0", "--tools", "install"], {}, 2, /stdio/],
  ])("%s gets one line", async (_, args, env, code, message) => {
    const result = await skillquay(["serve", ...args], { env });
    expect(result).toEqual({ code, stdout: "", stderr: expect.stringMatching(/^error: .*\n$/) });
    expect(result.stderr).toMatch(message);
  });
});
