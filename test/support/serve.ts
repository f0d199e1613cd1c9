import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { afterAll, vi } from "vitest";
import { BIN } from "./cli.ts";

const started = [];
afterAll(() => {
  for (const child of started) child.kill("SIGKILL");
});

/** Waits for `check` to stop throwing, however busy the machine. */
export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

/** Starts the built command as `serve --http ...args` on a free port. `lines` is what it has written to stderr. */
export async function serveHttp(args, { env, cwd } = {}) {
  const child = spawn(process.execPath, [BIN, "serve", "--http", ...args], {
    cwd,
    env: { ...process.env, PORT: "0", ...env },
  });
  started.push(child);
  const lines = [];
  const exited = once(child, "close");
  const endpoint = await new Promise((resolve, reject) => {
    createInterface(child.stderr).on("line", (line) => {
      lines.push(line);
      if (line.includes('"event":"listening"')) resolve(JSON.parse(line).url);
    });
    exited.then(() => reject(new Error(lines.join("\n"))));
  });
  const events = (name) => lines.map((line) => JSON.parse(line)).filter(({ event }) => event === name);
  return { url: new URL(endpoint).origin, endpoint, child, lines, events, exited };
}

export const JSON_HEADERS = { "content-type": "application/json", accept: "application/json, text/event-stream" };
export const PING = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" });

/** One request on a connection of its own. Unlike fetch, it may say any Host. */
export async function send(url, { method = "GET", headers, body } = {}) {
  const [response] = await once(request(url, { method, headers, agent: false }).end(body), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

export const ping = (url, headers) =>
  send(`${url}/mcp`, { method: "POST", headers: { ...JSON_HEADERS, ...headers }, body: PING });

/** A bare connection. `received()` gives all that the server has sent so far. */
export async function rawSocket(url) {
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname).on("error", () => {});
  let received = "";
  socket.on("data", (chunk) => {
    received += chunk;
  });
  const closed = new Promise((resolve) => socket.on("close", () => resolve(received)));
  await once(socket, "connect");
  return { socket, closed, received: () => received };
}

/** The head of a POST to /mcp, as it goes on the wire. */
export function postHead(headers) {
  const lines = Object.entries({ host: "localhost", ...JSON_HEADERS, ...headers }).map((pair) => pair.join(": "));
  return ["POST /mcp HTTP/1.1", ...lines, "", ""].join("\r\n");
}
