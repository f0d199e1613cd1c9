import QuickLRU from "quick-lru";
import { getOrAdd } from "../../base/collections.ts";
import { entryName, readEntry, writeEntry } from "../../cache/entries.ts";

/** The ids that one conversation has been offered, and those that its user has refused. It holds no prompt. */
export interface Session {
  suggested: string[];
  refused: string[];
}

/** Past these limits the oldest are forgotten, which at worst repeats a suggestion. */
const MAX_SESSIONS = 5000;
const MAX_IDS = 200;

export const newSession = (): Session => ({ suggested: [], refused: [] });

export function remember(ids: string[], skills: Iterable<{ id: string }>): void {
  for (const { id } of skills) if (!ids.includes(id)) ids.push(id);
  ids.splice(0, ids.length - MAX_IDS);
}

/** An agent that does not know a hook's variable passes it as it is written, the same for every session. */
const isSessionId = (id: unknown) => typeof id === "string" && id.trim() !== "" && !id.includes("${");

/** A server's sessions. `caller` keeps one user from reading or changing another's. */
export class Sessions {
  readonly #byKey = new QuickLRU<string, Session>({ maxSize: MAX_SESSIONS });

  get(caller: unknown, id: string | undefined): Session | undefined {
    return isSessionId(id) ? getOrAdd(this.#byKey, entryName([caller, id]), newSession) : undefined;
  }
}

/** For a process that ends after each prompt. The session is kept in the cache, which drops it once it goes unused. */
export async function withStoredSession<Result>(
  catalogName: unknown,
  id: unknown,
  use: (session?: Session) => Promise<Result>,
): Promise<Result> {
  if (!isSessionId(id)) return use();
  const name = entryName(["session", catalogName, id]);
  const stored = readEntry("derived", name)?.toString() ?? JSON.stringify(newSession());
  const session: Session = JSON.parse(stored);
  const result = await use(session);
  if (JSON.stringify(session) !== stored) writeEntry("derived", name, Buffer.from(JSON.stringify(session)));
  return result;
}
