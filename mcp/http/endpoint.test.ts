import { describe, expect, test } from "vitest";
import { start } from "../../test/support/http-server.ts";
import { PING, send } from "../../test/support/serve.ts";

const MODERN = "2026-07-28";
const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": MODERN,
  "io.modelcontextprotocol/clientCapabilities": {},
};

async function post(url, body, headers) {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  return send(`${url}/mcp`, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: text,
  });
}

describe("a call gets plain JSON", () => {
  const accepts = [
    "application/json, text/event-stream",
    "application/json",
    "text/event-stream",
    "*/*",
    "text/html",
    "",
  ];

  test.each(["2025-03-26", "2025-11-25", MODERN])("in protocol %s, whatever it accepts", async (version) => {
    const { url } = await start();
    const [name, method] = ["search_skills", "tools/call"];
    const params = { name, arguments: { query: "rotate keys" }, _meta: version === MODERN ? ENVELOPE : undefined };
    const headers = {
      "mcp-protocol-version": version,
      ...(version === MODERN && { "mcp-method": method, "mcp-name": name }),
    };
    for (const accept of [{}, ...accepts.map((accept) => ({ accept }))]) {
      const reply = await post(url, { jsonrpc: "2.0", id: 7, method, params }, { ...headers, ...accept });
      expect([reply.status, reply.headers["content-type"]], accept.accept).toEqual([200, "application/json"]);
      expect(JSON.parse(reply.body).result.content[0].text).toContain("rotate-keys");
    }
  });

  test("when a gateway adds Mcp-Method to an older client's request", async () => {
    const reply = await post((await start()).url, PING, { "mcp-method": "ping" });
    expect(JSON.parse(reply.body)).toEqual({ jsonrpc: "2.0", id: 1, result: {} });
  });

  test.each([[[1]], [[1, 2]]])("and an older client's batch %j gets a list", async (ids) => {
    const batch = ids.map((id) => ({ jsonrpc: "2.0", id, method: "ping" }));
    const reply = await post((await start()).url, batch);
    expect(JSON.parse(reply.body).map(({ id }) => id)).toEqual(ids);
  });
});

test("an older client gets its change stream, whatever it accepts", async () => {
  const headers = { "mcp-protocol-version": "2025-11-25", accept: "*/*" };
  const reply = await fetch(`${(await start()).url}/mcp`, { headers });
  expect(reply.headers.get("content-type")).toBe("text/event-stream");
  await reply.body.cancel();
});

test.each([null, [], { _meta: null, cursor: null }])("params of %j are served as none", async (params) => {
  const reply = await post((await start()).url, { jsonrpc: "2.0", id: 1, method: "tools/list", params });
  expect(JSON.parse(reply.body).result.tools).not.toEqual([]);
});

const unknownMethod = { jsonrpc: "2.0", id: "a", method: "no/such", params: { _meta: ENVELOPE } };

test.each([
  ["a foreign origin", PING, { origin: "https://example.com" }, 403, 403, undefined],
  ["broken JSON", "{", {}, 400, -32700, undefined],
  ["JSON that is no message", "null", {}, 400, -32600, undefined],
  ["another content type", PING, { "content-type": "text/plain" }, 415, 415, 1],
  ["an unknown older protocol", PING, { "mcp-protocol-version": "2020-01-01" }, 400, 400, 1],
  ["a header mismatch", unknownMethod, { "mcp-protocol-version": MODERN, "mcp-method": "ping" }, 400, -32020, "a"],
  ["an unknown method", unknownMethod, { "mcp-protocol-version": MODERN, "mcp-method": "no/such" }, 404, -32601, "a"],
])("the error for %s has no null id and no legacy code", async (_, body, headers, status, code, id) => {
  const reply = await post((await start()).url, body, headers);
  expect(reply.status).toBe(status);
  expect(JSON.parse(reply.body)).toEqual({ jsonrpc: "2.0", id, error: expect.objectContaining({ code }) });
});
