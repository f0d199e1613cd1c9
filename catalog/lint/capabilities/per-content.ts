import { getOrAdd } from "../../base/collections.ts";

/** Lets `work` run once for the bytes of a file, while those are in memory. A hundred skills may share the file. */
export function oncePerContent<File extends { bytes?: Uint8Array }, Result>(work: (file: File) => Result) {
  const results = new WeakMap<Uint8Array, Result>();
  return (file: File) => (file.bytes ? getOrAdd(results, file.bytes, () => work(file)) : work(file));
}
