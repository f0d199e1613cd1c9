import { re } from "../../../base/regexp.ts";
import { isPlaceholder, tokensIn } from "../../../model/secret-patterns.ts";
import { noise } from "../../../read/lint-rules/examples.ts";
import type { PatternRule } from "../../scan/patterns.ts";
import { leadUpTo } from "../../scan/quoted-examples.ts";

const NAMES =
  "password passwd secret token apikey api_key api-key secretkey clientsecret accesstoken authtoken apitoken";
const NOT_SECRET =
  /(?<!(?:public|publishable|cache|idempotency|partition|page|next|continuation|sync|folder|process|job|row)-?)/;
const VALUE = /[\w+/=!@#%^&*~-]{16,200}/;
const WORDS = /[A-Za-z]{3}[_-][A-Za-z]{3,20}[_-][A-Za-z]{3}|^(?:[A-Z][a-z]{2,}){3}/;

/** Mixed classes of character that change as often as chance would have them. Names and words change seldom. */
function looksRandom(value: string): boolean {
  if (isPlaceholder(value) || WORDS.test(value)) return false;
  const runs = value.match(/[a-z]+|[A-Z]+|\d+/g) ?? [];
  return /\d/.test(value) && /[a-z]/i.test(value) && runs.length >= value.length / 3;
}

const endsRandom = (matched: string) =>
  looksRandom(
    matched
      .replace(/&\w+=.*/, "")
      .split(/[\s:"'`]|=(?=.*\w)/)
      .at(-1) ?? "",
  );

export const possibleSecret: PatternRule = {
  id: "safety/possible-secret",
  summary: "A random-looking value is given as a password, key or token.",
  explanation:
    "Unlike `safety/secret`, the value has no issuer's format, so it may be a sample. This covers assignments, " +
    "passwords in URLs, bearer tokens and signed JSON Web Tokens.",
  message: "This may be a real secret.",
  hint: "If it is, revoke it and read it from an environment variable. If not, write a placeholder such as <token>.",
  patterns: [
    {
      at: `${NAMES} _password _secret _token _key _auth`,
      before: NOT_SECRET,
      after: re`["']? {0,4}[:=] {0,4}["'\x60]?(?!0x[0-9a-f]{40}\b)${VALUE}(?=["'\x60\s;,&]|$)`,
      accepts: endsRandom,
    },
    { at: "authorization", after: re`: basic ${VALUE}`, accepts: endsRandom },
    { at: "bearer", after: re` ${VALUE}(?![.\w])`, accepts: endsRandom },
    { at: "://", after: /[\w.-]{0,64}:[^\s/@${}<>]{10,200}(?=@(?!localhost|127\.))/, accepts: endsRandom },
    {
      at: ".eyj",
      before: /[\w-]{16}/,
      after: /[\w-]{20,2000}\.[\w-]{40,700}/,
      // The second is the subject of the token that every tutorial shows.
      accepts: (token) => !isPlaceholder(token.slice(-40)) && !token.includes("zdWIiOiIxMjM0NTY3ODkw"),
    },
    {
      at: "sk rk whsec tvly",
      before: /(?:^|[\s"=:`])/,
      after: /(?:_test_|[_-])[A-Za-z0-9]{24,47}\b/,
      accepts: (key) => looksRandom(key.slice(-24)),
    },
  ],
  // A token of a known format is an error already.
  isMention: (text, offset) =>
    !tokensIn(leadUpTo(text, offset) + text.slice(offset, offset + 300).replace(/\n.*/s, "")).next().done,
  examples: () => ({
    fires: [
      `const authToken = "${noise(32)}"`,
      `https://api.example/?api_key=${noise(32)}&page=1`,
      `whsec_${noise(32)}`,
      `DB_PASSWORD="${noise(24)}"`,
      `"apiKey": "${noise(32, "0123456789abcdef")}"`,
      `Authorization: Bearer ${noise(40)}`,
      `postgres://app:${noise(18)}@db.example.com/app`,
      [`eyJ${noise(30)}`, `eyJ${noise(50)}`, noise(43)].join("."),
    ],
    passes: [
      `public_key = "${noise(44)}"`,
      'FOLDER_KEY = "6a09e667-bb67-4e3c-8d3d-20e5b6f14a21"',
      'password: "NewSecurePass456!"',
      `next_page_token: ${noise(30)}`,
      'password = "correct-horse-battery-2"',
      "token = readTokenFromBase64File(path)",
      "postgres://user:password@db.example.com/app",
      "Authorization: Bearer YOUR_ACCESS_TOKEN_2",
    ],
  }),
};
