export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Gives a function that finds the items that have any of some keys. */
export function indexBy<Item>(items: readonly Item[], keysOf: (item: Item) => readonly string[]) {
  const keyed = items.flatMap((item) => keysOf(item).map((key) => ({ key, item })));
  const byKey = groupBy(keyed, ({ key }) => key);
  return (keys: readonly string[]) => [...new Set(keys.flatMap((key) => byKey.get(key) ?? []).map(({ item }) => item))];
}

type AnyMap<Key, Value> = Pick<Map<Key, Value>, "has" | "get"> & { set(key: Key, value: Value): unknown };

/** The value under a key. If there is none yet, `make` gives it. */
export function getOrAdd<Key, Value>(map: AnyMap<Key, Value>, key: Key, make: () => Value): Value {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known as Value;
  const made = make();
  map.set(key, made);
  return made;
}

/** A manifest leaves an empty list out. */
export const nonEmpty = <Item>(list: Item[] | undefined) => (list?.length ? list : undefined);

const BATCH_BYTES = 16 * 1024 * 1024;

/** Runs of items that are small enough to hold in memory together, so that a catalog of any size streams. */
export function* inBatches<Item>(items: Iterable<Item>, sizeOf: (item: Item) => number): Generator<Item[]> {
  let batch: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    const size = sizeOf(item);
    if (batch.length > 0 && bytes + size > BATCH_BYTES) {
      yield batch;
      batch = [];
      bytes = 0;
    }
    batch.push(item);
    bytes += size;
  }
  if (batch.length > 0) yield batch;
}

/** Each batch with what `read` gives for it. The next is read while the caller works on this one. */
export async function* readingAhead<Batch, Read>(
  batches: Iterable<Batch>,
  read: (batch: Batch) => Promise<Read>,
): AsyncGenerator<[Batch, Read]> {
  let previous: Promise<[Batch, Read]> | undefined;
  for (const batch of batches) {
    const ready = await previous;
    previous = read(batch).then((result) => [batch, result]);
    // A failure is heard when its turn comes.
    previous.catch(() => {});
    if (ready) yield ready;
  }
  if (previous) yield previous;
}

export function totalSize(files: readonly { size: number }[]): number {
  return files.reduce((sum, file) => sum + file.size, 0);
}

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
