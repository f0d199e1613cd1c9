import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import sirv from "sirv";
import { UserError } from "../../../catalog/base/errors.ts";
import { BIN } from "../speed/measure.ts";

export interface StaticHost {
  /** Of the manifest. */
  url: string;
  skills: number;
  /** Publishes a manifest unlike any before it. */
  change(): void;
}

/** Builds the skills into `out`, and hosts that on loopback. */
export async function hostCatalog(skills: string, out: string): Promise<StaticHost> {
  // A build that withholds a skill exits 1, having written the rest.
  const { stderr } = spawnSync(process.execPath, [BIN, "build", skills, "--no-site", "--out", out]);
  const file = join(out, "manifest.json");
  if (!existsSync(file)) throw new UserError(`The skills could not be built: ${stderr}`);
  const manifest = JSON.parse(readFileSync(file, "utf8"));

  let revision = 0;
  const files = sirv(out, { dev: true });
  const server = createServer((request, response) => {
    if (!request.url?.startsWith("/manifest.json")) return files(request, response);
    const etag = `"${revision}"`;
    if (request.headers["if-none-match"] === etag) return void response.writeHead(304, { etag }).end();
    response.writeHead(200, { etag, "content-type": "application/json" });
    response.end(JSON.stringify({ ...manifest, title: `Revision ${revision}` }));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/manifest.json`,
    skills: manifest.skills.length,
    change: () => void revision++,
  };
}
