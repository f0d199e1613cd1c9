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

/** A zip ends with this record, which says how many members it has, and where their directory is. */
const END = { bytes: 22, countOnDisk: 8, count: 10, directorySize: 12, directoryStart: 16 };
/** Where a member's entry in the directory says that the member starts. */
const MEMBER_START = 42;

/** Adds a file to what `zipOf` gave, without compressing the others again. */
export function addToZip(zip: Uint8Array, file: WithBytes<SkillFile>): Uint8Array {
  const [old, added] = [partsOf(zip), partsOf(zipOf([file]))];
  const { end } = old;
  const count = end.readUInt16LE(END.count) + 1;
  added.directory.writeUInt32LE(old.members.length, MEMBER_START);
  end.writeUInt16LE(count, END.countOnDisk);
  end.writeUInt16LE(count, END.count);
  end.writeUInt32LE(old.directory.length + added.directory.length, END.directorySize);
  end.writeUInt32LE(old.members.length + added.members.length, END.directoryStart);
  return Buffer.concat([old.members, added.members, old.directory, added.directory, end]);
}

function partsOf(zip: Uint8Array) {
  const end = Buffer.from(zip.subarray(-END.bytes));
  const start = end.readUInt32LE(END.directoryStart);
  return { members: zip.subarray(0, start), directory: Buffer.from(zip.subarray(start, -END.bytes)), end };
}
