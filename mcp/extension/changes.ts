import { isDeepStrictEqual } from "node:util";
import type { Server, ServerNotifier } from "@modelcontextprotocol/server";
import type { LiveView } from "../../catalog/live/index.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { listEntries } from "../list/index.ts";
import { listPrompts } from "../prompts/listing.ts";
import { resourcesOf } from "./files.ts";
import { uriOf } from "./uris.ts";

export type Notifier = Pick<ServerNotifier, "resourcesChanged" | "resourceUpdated" | "promptsChanged" | "toolsChanged">;

/** Tells `notifier` whenever a skill comes, goes or changes. Gives back the way to stop. */
export function announceChanges(live: LiveView, notifier: Notifier): () => void {
  return live.onChange((after, before) => {
    const { changed, changesList } = compare(before, after);
    if (changed.size > 0) notifier.resourcesChanged();
    for (const uri of changed) notifier.resourceUpdated(uri);
    if (!isDeepStrictEqual(listPrompts(before), listPrompts(after))) notifier.promptsChanged();
    if (changesList) notifier.toolsChanged();
  });
}

/** Every subscriber asks about the same two catalogs, so they are compared once. */
const comparisons = new WeakMap<Catalog, { revision: string; changed: Set<string>; changesList: boolean }>();

function compare(before: Catalog, after: Catalog) {
  const known = comparisons.get(after);
  if (known?.revision === before.revision) return known;
  const changed = new Set([...filesOnlyIn(before, after), ...filesOnlyIn(after, before)]);
  const changesList = !isDeepStrictEqual(listEntries(before), listEntries(after));
  const comparison = { revision: before.revision, changed, changesList };
  comparisons.set(after, comparison);
  return comparison;
}

/** The URIs of the files in `one` that `other` lacks or has differently. */
function* filesOnlyIn(one: Catalog, other: Catalog): Generator<string> {
  for (const skill of one.skills) {
    const counterpart = other.get(skill.id);
    if (counterpart?.digest === skill.digest && !skill.shared) continue;
    const digests = new Map(counterpart && resourcesOf(counterpart).map(({ path, digest }) => [path, digest]));
    for (const { path, digest } of resourcesOf(skill)) if (digests.get(path) !== digest) yield uriOf(one, skill, path);
  }
}

/** For a persistent connection. The SDK keeps a modern client's subscriptions; an older client's are kept here. */
export function announceOnConnection(server: Server, live: LiveView, era: "legacy" | "modern"): void {
  const subscribed = new Set<string>();
  server.setRequestHandler("resources/subscribe", ({ params }) => {
    subscribed.add(params.uri);
    return {};
  });
  server.setRequestHandler("resources/unsubscribe", ({ params }) => {
    subscribed.delete(params.uri);
    return {};
  });
  // A notification fails only when the client has disconnected.
  const ignore = () => {};
  server.onclose = announceChanges(live, {
    resourcesChanged: () => void server.sendResourceListChanged().catch(ignore),
    promptsChanged: () => void server.sendPromptListChanged().catch(ignore),
    toolsChanged: () => void server.sendToolListChanged().catch(ignore),
    resourceUpdated(uri) {
      if (era === "modern" || subscribed.has(uri)) server.sendResourceUpdated({ uri }).catch(ignore);
    },
  });
}
