import { unixTextOf } from "../base/text.ts";

export const MAX_POINTER_BYTES = 1024;
const POINTER = /^version https:\/\/git-lfs\S+\n(.+\n)*oid sha256:[0-9a-f]{64}\n/;

/** Whether this is what git stores in place of a file that Git LFS holds. */
export function isLfsPointer(bytes: Uint8Array): boolean {
  return bytes.length < MAX_POINTER_BYTES && POINTER.test(unixTextOf(bytes));
}
