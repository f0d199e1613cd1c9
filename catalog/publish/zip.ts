import { Zip, ZipDeflate } from "fflate";
import type { SkillFile } from "../../schema/manifest.ts";
import type { WithBytes } from "../model/catalog.ts";

const UNIX = 3;
const HAS_DATA_DESCRIPTOR = 0b1000;

/** The same files always give the same bytes. Node's zlib would not: its output varies by version and processor. */
export function zipOf(files: readonly WithBytes<SkillFile>[]): Uint8Array {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  for (const { path, bytes, executable } of files) {
    const member = new ZipDeflate(path, { level: 3 });
    member.os = UNIX;
    member.attrs = (executable ? 0o100755 : 0o100644) << 16;
    // fflate sets this in the local header alone, and the `skills` installer refuses headers that disagree.
    Object.assign(member, { flag: HAS_DATA_DESCRIPTOR >> 1 });
    // Zip stores local time, so a local date is the same in every zone.
    member.mtime = new Date(2000, 0, 1, 12);
    zip.add(member);
    member.push(bytes, true);
  }
  zip.end();
  return Buffer.concat(chunks);
}
