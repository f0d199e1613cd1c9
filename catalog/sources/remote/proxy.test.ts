import { request as httpRequest } from "node:http";
import { describe, expect, test, vi } from "vitest";
import { folderOf, skillMd } from "../../../test/support/files.ts";
import { listen } from "../../../test/support/http.ts";
import { serveInProcess } from "../../../test/support/mcp.ts";
import { hostCopyOf, isolateEachTest, open, TOKEN } from "../../../test/support/remotes.ts";
import { publish } from "../../../test/support/sources.ts";
import { proveSharedServer } from "../../connect/client.ts";
import { proxyFor } from "./proxy.ts";

const built = await publish(folderOf({ "alpha/SKILL.md": skillMd("alpha") }));
const closed = await listen(() => {});
await closed.close();

isolateEachTest();

test.each([
  ["https://a.example", { https_proxy: "one:1", HTTPS_PROXY: "two:2" }, "http://one:1/"],
  ["https://a.example", { http_proxy: "one:1", ALL_PROXY: "socks5h://two:2" }, "socks5h://two:2"],
  ["http://a.example", { https_proxy: "one:1", http_proxy: "" }, undefined],
  ["https://a.example", { https_proxy: "", HTTPS_PROXY: "two:2" }, undefined],
  ["http://a.example", { http_proxy: "http://CORP\\me:50%off%40@one:1" }, "http://CORP%5Cme:50%25off%40@one:1/"],
  ["http://skills.corp.example", { http_proxy: "one:1", no_proxy: "other, Corp.Example" }, undefined],
  ["http://corp.example", { http_proxy: "one:1", NO_PROXY: ".corp.example" }, undefined],
  ["http://notcorp.example", { http_proxy: "one:1", no_proxy: "corp.example," }, "http://one:1/"],
  ["http://10.1.2.3", { http_proxy: "one:1", no_proxy: "::1,10.0.0.0/8" }, undefined],
  ["http://11.1.2.3", { http_proxy: "one:1", no_proxy: "10.0.0.0/8,2.3,11.0.0.0/99" }, "http://one:1/"],
  ["http://[::1]:8080", { http_proxy: "one:1", no_proxy: "::1" }, undefined],
  ["http://a.example", { http_proxy: "one:1", no_proxy: "*" }, undefined],
])("%s with %o", (address, variables, expected) => {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  expect(proxyFor(new URL(address))?.url.href).toBe(expected);
});

describe("through a proxy", () => {
  test("a manifest and its files are fetched, with the proxy's own password", async () => {
    const proxy = await hostCopyOf(built, (request, response) => {
      if (request.headers["proxy-authorization"] !== `Basic ${btoa(`me:${TOKEN}`)}`)
        return response.writeHead(407).end();
      request.url = new URL(request.url).pathname;
    });
    vi.stubEnv("http_proxy", proxy.origin);
    await expect(open(`${closed.url}/manifest.json`)).rejects.toThrow(/http_proxy names answered 407; put your user/);
    vi.stubEnv("http_proxy", proxy.origin.replace("://", `://me:${TOKEN}@`));
    const catalog = await open(`${closed.url}/manifest.json`);
    expect(await catalog.readInstructions(catalog.get("alpha"))).toContain("alpha chore");
  });

  test("a refusal over plain http names the proxy, whose own it may be", async () => {
    vi.stubEnv("http_proxy", (await listen((_, response) => response.writeHead(403).end())).url);
    await expect(open(`${closed.url}/manifest.json`)).rejects.toThrow(/asked through the proxy .* refused access/);
  });

  test("connect reaches a shared server", async () => {
    const { url } = await serveInProcess(folderOf({ "alpha/SKILL.md": skillMd("alpha") }));
    const proxy = await listen((request, response) => {
      const { method, headers } = request;
      const relay = httpRequest(url, { method, headers }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      );
      request.pipe(relay);
      response.on("close", () => relay.on("error", () => {}).destroy());
    });
    vi.stubEnv("http_proxy", proxy.url);
    expect(await proveSharedServer(`${closed.url}/mcp`, true)).toEqual({ kind: "open", isProven: true });
  });

  test("https asks for a tunnel, without the token, and the proxy's refusal is not put down to the host", async () => {
    const proxy = await listen(() => {});
    const asked = [];
    proxy.server.on("connect", ({ url, headers }, socket) => {
      asked.push([url, headers.authorization]);
      socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    });
    vi.stubEnv("https_proxy", proxy.url).stubEnv("SKILLQUAY_SOURCE_TIMEOUT", "1");
    const opening = open(`${closed.url.replace("http", "https")}/manifest.json`, { token: TOKEN });
    await expect(opening).rejects.toThrow(/cannot be reached, since the proxy .* that https_proxy names answered 403/);
    expect(asked[0]).toEqual([new URL(closed.url).host, undefined]);
  });

  test("one that is down is named, without its password", async () => {
    vi.stubEnv("all_proxy", closed.url.replace("http://", `socks5://me:${TOKEN}@`));
    vi.stubEnv("SKILLQUAY_SOURCE_TIMEOUT", "1");
    const { message } = await open((await hostCopyOf(built)).url).catch((error) => error);
    expect(message).toMatch(/asked through the proxy 127.0.0.1:\d+ that all_proxy names, cannot be reached/);
    expect(message).not.toContain(TOKEN);
    await expect(open(`${closed.url}/skills.git`)).rejects.toThrow(/asked through the proxy .* that all_proxy names/);
  });
});
