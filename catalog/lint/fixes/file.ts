import { SKILL_FILE } from "../../../schema/names.ts";
import { joinPath } from "../../base/paths.ts";
import { decodeText } from "../../base/text.ts";
import { isSkillFile } from "../../model/markers.ts";
import { skillFileCase } from "../rules/portability/skill-file-case.ts";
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

export const fixFileCase: Fix = {
  rule: skillFileCase,
  does: "renames the file, unless a symbolic link is involved.",
  *fixesFor({ path, entry }, source) {
    if (!isSkillFile(entry.path) || entry.path === SKILL_FILE || entry.sourcePath !== joinPath(path, entry.path))
      return;
    if ([...source.links.keys()].some((link) => source.resolve(link) === entry.sourcePath)) return;
    const forGit = `If git status does not show it, run git mv -f ${entry.path} ${SKILL_FILE} there.`;
    yield { file: entry, renameTo: SKILL_FILE, message: `Renamed it to ${SKILL_FILE}. ${forGit}` };
  },
};
