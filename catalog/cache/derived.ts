import { unicodeEscape } from "../base/text.ts";
import { BUILD } from "../base/version.ts";
import { entryName, readEntry, writeEntry } from "./entries.ts";

/** Bytes that can always be derived again from `inputs`. A cache that cannot be used only costs time. */
export async function derived(inputs: unknown, derive: () => Promise<Uint8Array>): Promise<Uint8Array> {
  const name = entryName([BUILD, inputs]);
  const cached = readEntry("derived", name);
  if (cached) return cached;
  const bytes = await derive();
  writeEntry("derived", name, bytes);
  return bytes;
}

/** The same for plain data. It is stored as ASCII, which needs no decoding and takes half the memory to parse. */
export async function derivedJson<Value>(inputs: unknown, derive: () => Promise<Value>): Promise<Value> {
  const { buffer, byteOffset, length } = await derived(inputs, async () =>
    Buffer.from(JSON.stringify(await derive()).replace(/[^ -~]/g, unicodeEscape), "latin1"),
  );
  return JSON.parse(Buffer.from(buffer, byteOffset, length).toString("latin1"));
}
