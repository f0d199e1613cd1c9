// An agent gives its variables to each of its servers, so a token that names no origin would reach every catalog.
import { UserError } from "../base/errors.ts";
import { webOriginOf } from "../base/repository-url.ts";
import { sourceToken, usualRemoteSource } from "../sources/named-sources.ts";
import { parseSpec } from "../sources/parse-spec.ts";
import { forgetOrigin, recordedOriginsOf, recordOrigin } from "../sources/remote/token-origin.ts";
import type { SourceSpec } from "../sources/source.ts";
import { connectionsOf } from "./agent-settings.ts";
import { type McpAgent, mcpAgents } from "./agents.ts";
import { connectTarget } from "./locations.ts";
import { commandIn } from "./settings.ts";

/** Refuses a catalog at a second origin while nothing says which of the two SKILLQUAY_SOURCE_TOKEN is for. */
export function refuseSharedToken(source: SourceSpec, agents: readonly McpAgent[]): void {
  if (!source.token || usualRemoteSource()) return;
  const origin = webOriginOf(source.location);
  const other = connectedOrigins(agents).find((each) => each !== origin);
  if (other) {
    throw new UserError(
      `SKILLQUAY_SOURCE_TOKEN would go to both ${origin} and ${other}, which is connected already.`,
      "Wherever you set the token, set SKILLQUAY_SOURCE to the catalog that it is for.",
    );
  }
}

/** Keeps the token from the catalogs of other projects, whose settings `connect` never sees. */
export function recordTokenOrigin({ token, location }: SourceSpec): void {
  const origin = webOriginOf(location);
  if (token && origin) recordOrigin(token, origin);
}

/** Frees the token for another catalog, once its own is no longer connected. */
export function releaseToken(): void {
  const token = sourceToken();
  const [origin, other] = token ? recordedOriginsOf(token) : [];
  if (origin && !other && !connectedOrigins(mcpAgents).includes(origin)) forgetOrigin(origin);
}

function connectedOrigins(agents: readonly McpAgent[]): string[] {
  const targets = [connectTarget(false), connectTarget(true)];
  const connections = agents.flatMap((agent) => targets.flatMap((target) => connectionsOf(agent, target)));
  const sources = connections.flatMap(({ entry }) => commandIn(entry).sources.slice(0, 1));
  return sources.flatMap((source) => webOriginOf(parseSpec(source).location) ?? []);
}
