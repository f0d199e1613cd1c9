import { onTestFinished } from "vitest";
import { LiveCatalog } from "../../catalog/live/live-catalog.ts";
import { start } from "./http-server.ts";
import { JSON_HEADERS, send } from "./serve.ts";
import { startTokenIssuer } from "./token-issuer.ts";

export const PUBLIC_URL = "https://skills.example.com/mcp";
export const STATIC_TOKEN = "machine";
export const issuer = await startTokenIssuer(PUBLIC_URL);

export const tokenFor = (...groups) => issuer.sign({ sub: `member of ${groups[0]}`, groups });

/** A server with sign-in and a static token, in this process. It refreshes only when the test says so. */
export async function companyServer(location, options = {}) {
  const warnings = [];
  const onWarning = (message) => warnings.push(message);
  const live = await LiveCatalog.start([{ location }], { refreshMs: 0, opensRestricted: true, onWarning });
  onTestFinished(() => live.close());
  const server = await start({
    live,
    url: PUBLIC_URL,
    signIn: { issuer: issuer.url },
    tokens: [STATIC_TOKEN],
    ...options,
  });
  const health = async (token) =>
    JSON.parse((await send(`${server.url}/health`, { headers: token && { authorization: `Bearer ${token}` } })).body);
  return { ...server, live, warnings, health };
}

export const VERSIONS = ["2026-07-28", "2025-11-25"];

/** The options of a bare POST to /mcp, for tests that read every byte of the reply. */
export function rpc(token, version, method, params = {}) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": version,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const name = params.name ?? params.uri;
  const isModern = version === VERSIONS[0];
  const headers = {
    ...JSON_HEADERS,
    authorization: `Bearer ${token}`,
    "mcp-protocol-version": version,
    ...(isModern && { "mcp-method": method, ...(name && { "mcp-name": name }) }),
  };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: isModern ? { ...params, _meta } : params });
  return { method: "POST", headers, body };
}
