import { createContext, Script } from "node:vm";

/** Hundreds of times as long as a real skill takes. */
const LIMIT_MS = 3000;

const context = createContext({ work: undefined });
const call = new Script("work()");

/** The result of `work`, or undefined if it takes too long or fails. Only `vm` can interrupt a regular expression. */
export function withinTimeLimit<Result>(work: () => Result, limitMs = LIMIT_MS): Result | undefined {
  context.work = work;
  try {
    return call.runInContext(context, { timeout: limitMs });
  } catch {
    return undefined;
  }
}
