// A partial clone lacks most files. Whoever reads it need not know: the reading is stopped at the first file that is
// missing, and started again once that is fetched.
import { AsyncLocalStorage } from "node:async_hooks";

const readings = new AsyncLocalStorage<{ repository: string; stop(missing: string[]): void }>();

/** What `read` gives, or else the objects that it asked for and the repository lacks. */
export function untilMissing<Result>(repository: string, read: () => Promise<Result>) {
  return new Promise<{ result: Result } | { missing: string[] }>((resolve, reject) => {
    const reading = { repository, stop: (missing: string[]) => resolve({ missing }) };
    readings.run(reading, read).then((result) => resolve({ result }), reject);
  });
}

/**
 * Inside `untilMissing`, this never settles. An error could be caught and turned into a finding, and a catalog that was
 * read without a file, or without knowing its size, must not be finished or cached.
 */
export function stopAtMissing(repository: string, missing: string[]): Promise<never> {
  const reading = readings.getStore();
  if (reading?.repository !== repository) throw new Error(`git has no object ${missing[0]}`);
  reading.stop(missing);
  return new Promise(() => {});
}

/** Goes on to the next item when one lacks a file, and stops after the last, so that one fetch serves them all. */
export async function readEach<Item>(repository: string, items: Iterable<Item>, read: (item: Item) => Promise<void>) {
  const missing: string[][] = [];
  for (const item of items) {
    const outcome = await untilMissing(repository, () => read(item));
    if ("missing" in outcome) missing.push(outcome.missing);
  }
  if (missing.length > 0) await stopAtMissing(repository, missing.flat());
}
