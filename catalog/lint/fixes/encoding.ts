import { decodeText } from "../../base/text.ts";
import { encoding, misencodedFiles } from "../rules/spec/encoding.ts";
import { hasUtf16Mark } from "../scan/decodings.ts";
import type { Fix } from "./fix.ts";

export const fixEncoding: Fix = {
  rule: encoding,
  does: "converts UTF-16 that has a byte order mark. It never guesses an older encoding.",
  *fixesFor(skill) {
    for (const file of misencodedFiles(skill).filter(({ bytes }) => hasUtf16Mark(bytes))) {
      const text = decodeText(file.bytes);
      // These come of damage, or of UTF-32, whose mark begins like UTF-16's.
      if (text.includes("\ufffd") || text.includes("\0")) continue;
      yield { file, bytes: Buffer.from(text), message: "Converted it from UTF-16 to UTF-8." };
    }
  },
};
