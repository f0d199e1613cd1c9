import { afterAll, onTestFinished } from "vitest";
import { LiveCatalog } from "../../catalog/live/live-catalog.ts";
import { startHttp } from "../../mcp/http/server.ts";
import { folderOf, skillMd } from "./files.ts";

export async function followed() {
  const folder = folderOf({ "rotate-keys/SKILL.md": skillMd("rotate-keys") });
  return { folder, live: await LiveCatalog.start([{ location: folder }]) };
}

export const shared = await followed();
afterAll(() => shared.live.close());

/** A server in this process, on a free port, until the test ends. */
export async function start(options = {}) {
  const logs = [];
  const log = (level, event, fields) => logs.push({ level, event, ...fields });
  const server = await startHttp({ live: shared.live, port: 0, log, ...options });
  onTestFinished(() => server.close());
  return { ...server, logs };
}
