import { noise, withFiles } from "../../../read/lint-rules/examples.ts";
import { defineRule } from "../../rule.ts";
import { type Hit, problemsIn, type View } from "../../scan/decodings.ts";

const HEADER = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----|Private-Lines: \d/g;
/** The shortest key, Ed25519, is one line of 64 characters. A line that trails off in dots is an illustration. */
const KEY_MATERIAL = /[A-Za-z0-9+/]{60,}/;
const ILLUSTRATION = /\.\.\.|…|example|xxxxxx/i;
const LOOK_AHEAD = 400;

const pem = (body: string, lineEnd = "\n") =>
  ["BEGIN", "END"].map((edge) => `-----${edge} PRIVATE KEY-----`).join(lineEnd + body + lineEnd);

export const privateKey = defineRule("file", {
  id: "safety/private-key",
  severity: "error",
  summary: "A file holds a private key.",
  explanation:
    "A PEM, OpenSSH, PGP or PuTTY header followed by key material, also inside a JSON string. A header alone, or one " +
    "followed by a placeholder, passes.",
  examples: () => ({
    fires: [
      withFiles({ "deploy.ppk": `Private-Lines: 4\n${noise(64)}` }),
      withFiles({ "deploy.pem": pem(noise(64)) }),
      withFiles({ "account.json": `{"private_key": "${pem(noise(64), "\\n")}"}` }),
    ],
    passes: [pem("<your key>"), pem(`${noise(64)}\n...`)],
  }),
  check: (file) => problemsIn(file, findKeys),
});

function* findKeys({ text }: View): Generator<Hit> {
  if (!text.includes("PRIVATE KEY") && !text.includes("Private-Lines")) return;
  for (const header of text.matchAll(HEADER)) {
    const start = header.index + header[0].length;
    const [body = ""] = text.slice(start, start + LOOK_AHEAD).split("-----", 1);
    if (!KEY_MATERIAL.test(body) || ILLUSTRATION.test(body)) continue;
    yield {
      offset: header.index,
      message: "This looks like a real secret: a private key.",
      hint: "Replace the key, since git history keeps it, and keep the new one outside the repository.",
    };
  }
}
