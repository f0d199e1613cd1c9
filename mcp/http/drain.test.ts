import { InMemoryServerEventBus } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test, vi } from "vitest";
import { skillMd, writeFiles } from "../../test/support/files.ts";
import { followed, start } from "../../test/support/http-server.ts";
import { connectHttp } from "../../test/support/mcp.ts";
import { eventually, PING, ping, postHead, rawSocket } from "../../test/support/serve.ts";

test("a listener hears of a change, and is told when the server stops", async () => {
  const { folder, live } = await followed();
  const { url, close } = await start({ live });
  const { client } = await connectHttp(`${url}/mcp`);
  const uri = "skill://rotate-keys/SKILL.md";
  const heard = [];
  client.setNotificationHandler("notifications/resources/list_changed", () => heard.push("list"));
  client.setNotificationHandler("notifications/resources/updated", ({ params }) => heard.push(params.uri));
  const subscription = await client.listen({ resourcesListChanged: true, resourceSubscriptions: [uri] });

  writeFiles(folder, { "rotate-keys/SKILL.md": skillMd("rotate-keys", { body: "New steps." }) });
  await live.refresh();
  await eventually(() => expect(heard).toEqual(["list", uri]));
  await close();
  expect(await subscription.closed).toBe("graceful");
});

test("a listener that leaves is forgotten", async () => {
  const subscribe = vi.spyOn(InMemoryServerEventBus.prototype, "subscribe");
  onTestFinished(() => subscribe.mockRestore());
  const { client } = await connectHttp(`${(await start()).url}/mcp`);
  await client.listen({ resourcesListChanged: true });
  const [bus] = subscribe.mock.contexts;
  expect(bus.listenerCount).toBe(1);
  await client.close();
  await eventually(() => expect(bus.listenerCount).toBe(0));
});

test("a connection that has sent nothing does not hold up the stop", async () => {
  const { url, close } = await start({ drainTimeoutMs: 24 * 3600 * 1000 });
  const { closed } = await rawSocket(url);
  await fetch(`${url}/health`);
  await close();
  expect(await closed).toBe("");
});

async function halfSent(url) {
  const connection = await rawSocket(url);
  connection.socket.write(postHead({ "content-length": PING.length, expect: "100-continue" }));
  await eventually(() => expect(connection.received()).toContain("100 Continue"));
  return connection;
}

test("a request under way is answered, and a new connection is refused", async () => {
  const { url, close, logs } = await start({ drainTimeoutMs: 60_000 });
  const { socket, closed } = await halfSent(url);
  const stopped = close();
  await expect(ping(url)).rejects.toThrow("ECONNREFUSED");
  socket.write(PING);
  expect(await closed).toMatch(/200 OK.*connection: close.*"result"/is);
  await stopped;
  expect(logs).toContainEqual({ level: "info", event: "stopped", cutOff: 0 });
});

test("a probe that was already connected is told that the server is draining", async () => {
  const { url, close } = await start({ drainTimeoutMs: 60_000 });
  const { socket, closed, received } = await rawSocket(url);
  socket.write("GET /health HTTP/1.1\r\nhost: a\r\n\r\nGET /health HTTP/1.1\r\n");
  await eventually(() => expect(received()).toContain('"ok"'));
  close();
  socket.write("host: a\r\n\r\n");
  expect(await closed).toMatch(/HTTP\/1.1 503 .*"draining"/s);
});

test("a request that never finishes is cut off at the timeout", async () => {
  const { url, close, logs } = await start({ drainTimeoutMs: 100 });
  const { closed } = await halfSent(url);
  await Promise.all([close(), closed]);
  expect(logs).toContainEqual({ level: "warn", event: "stopped", cutOff: 1 });
});
