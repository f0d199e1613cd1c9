import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldStdioTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as OldHttpTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { afterAll } from "vitest";
import { LiveCatalog } from "../../catalog/live/live-catalog.ts";
import { startHttp } from "../../mcp/http/server.ts";
import { BIN } from "./cli.ts";

const current = { Stdio: StdioClientTransport, Http: StreamableHTTPClientTransport };

const KINDS = {
  "SDK 1.x": { create: (info) => new OldClient(info), Stdio: OldStdioTransport, Http: OldHttpTransport },
  "SDK 2.x, legacy": { create: (info) => new Client(info), ...current },
  "SDK 2.x, modern": {
    create: (info) => new Client(info, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    ...current,
  },
};

export const CLIENT_KINDS = Object.keys(KINDS);
const MODERN = "SDK 2.x, modern";

const opened = [];
afterAll(async () => {
  for (const item of opened.reverse()) await item.close();
});

/** An HTTP server in this process, whose `live` catalog the test can refresh. `url` is its endpoint. */
export async function serveInProcess(location, { mcp, ...options } = {}) {
  const live = await LiveCatalog.start([{ location }], options);
  const server = await startHttp({ live, port: 0, mcp });
  opened.push(live, server);
  return { live, url: `${server.url}/mcp` };
}

/** Starts the built command as `serve ...args`. `stderr()` gives what it has written there so far. */
export async function connectStdio(args, { kind = MODERN, name, cwd, env } = {}) {
  const transport = new KINDS[kind].Stdio({
    command: process.execPath,
    args: [BIN, "serve", ...args],
    cwd,
    env: { ...process.env, ...env },
    stderr: "pipe",
  });
  let stderr = "";
  transport.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  return { ...(await connect(kind, transport, name)), stderr: () => stderr };
}

/** `url` is the endpoint, ending in /mcp. */
export function connectHttp(url, { kind = MODERN, name, token, headers } = {}) {
  const requestInit = { headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers } };
  return connect(kind, new KINDS[kind].Http(new URL(url), { requestInit }), name);
}

/** A real client, closed after this test file. `call` gives a tool's result, with its text blocks joined as `text`. */
export async function connect(kind, transport, name = "test") {
  const client = KINDS[kind].create({ name, version: "1.0.0" });
  opened.push(client);
  await client.connect(transport);
  async function call(name, input = {}) {
    const { content, isError = false, ...rest } = await client.callTool({ name, arguments: input });
    const text = content.flatMap((block) => block.text ?? []).join("\n");
    return { text, isError, content, ...rest };
  }
  return { client, call, close: () => client.close() };
}

/** The ids in the text of a search reply. */
export const hitsIn = (text) => [...text.matchAll(/^- ([a-z0-9_/-]+)/gm)].map(([, id]) => id);

/** Follows the spelled-out calls to the last page. `pages` are the replies without their footers. */
export async function readPages(call, tool, input) {
  const replies = [];
  for (let next = input; next; next = nextCallIn(replies.at(-1).text)) replies.push(await call(tool, next));
  return { replies, pages: replies.map(({ text }) => text.replace(FOOTER, "")) };
}

const FOOTER = /\n\n\[Page \d+ of \d+\.(?: Next: \w+ (\{.*\}))?\]$/;

/** The arguments of the call that a page's footer spells out. */
export const nextCallIn = (text) => JSON.parse(FOOTER.exec(text)?.[1] ?? "null");
