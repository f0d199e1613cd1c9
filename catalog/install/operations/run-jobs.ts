import pMap from "p-map";
import { inBatches } from "../../base/collections.ts";
import { type ChangeOptions, type InstallState, withInstallState } from "../lock/install-state.ts";
import { failure, type Outcome } from "../outcome.ts";

/** The work for one skill. Fetching comes first, so that no other run waits on our network. */
export interface Job {
  id: string;
  /** How much it will hold in memory. */
  bytes: number;
  fetch(): Promise<(state: InstallState) => Promise<Outcome>>;
}

const FETCHES_AT_ONCE = 4;
/** A job counts as at least this size, so that the lock is saved and released every hundred skills or so. */
const MIN_BYTES = 256 * 1024;

export async function runJobs(jobs: readonly Job[], options: ChangeOptions): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const batch of inBatches(jobs, ({ bytes }) => Math.max(bytes, MIN_BYTES))) {
    const fetched = await pMap(batch, fetchOrFail, { concurrency: FETCHES_AT_ONCE });
    await withInstallState(options, async (state) => {
      for (const { id, finish } of fetched) {
        outcomes.push(await finish(state).catch((error: unknown) => failure(id, error)));
        options.onProgress?.("Installing", outcomes.length, jobs.length);
      }
    });
  }
  return outcomes.flatMap((outcome) =>
    "unfinished" in outcome && outcome.unfinished ? [outcome, outcome.unfinished] : outcome,
  );
}

async function fetchOrFail({ id, fetch }: Job) {
  return { id, finish: await fetch().catch((error: unknown) => () => Promise.reject(error)) };
}
