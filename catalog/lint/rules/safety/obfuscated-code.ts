import { re } from "../../../base/regexp.ts";
import type { PatternRule } from "../../scan/patterns.ts";
import { ARGUMENTS, PIPE_TO_RUN, PIPELINE, SHELL } from "./vocabulary.ts";

const DECODER =
  /b(?:64|32|85|16)decode|atob|base64_decode|decode64|fromhex|unhexlify|decompress|gzinflate|marshal\.loads|codecs\.decode|fromCharCode|unescape|FromBase64String|from\([^\n]{1,200}?["'](?:base64|hex)["']/;

export const obfuscatedCode: PatternRule = {
  id: "safety/obfuscated-code",
  summary: "Code is decoded and then run.",
  explanation: "Encoding a command hides it from reviewers and from every other rule here. Decoding data passes.",
  message: "This runs code that a reviewer cannot read.",
  hint: "Write the code out as plain text.",
  patterns: [
    {
      at: "base64 base32 xxd openssl",
      after: re`(?: \w{1,8})?(?: -[\w-]{1,10}){0,3}? (?:-\w?d\w?|--decode|-r\w?)\b${PIPELINE}${PIPE_TO_RUN}`,
    },
    {
      at: "rev tr gunzip zcat",
      before: /\| ?/,
      needs: PIPE_TO_RUN,
      after: re`(?: ["']?[a-z-]{3,12}["']?){0,2} ?${PIPE_TO_RUN}`,
    },
    { at: "base64", before: re`\b(?:eval|${SHELL}(?: -c)?) ["']?[$<]\([^\n]{0,400}`, after: / (?:-d|--decode)/ },
    { at: "eval exec execsync system popen", needs: DECODER, after: re` ?\([^\n;)]{0,60}?(?:\)\.)?${DECODER}` },
    { at: "function", after: re`\([\w.]{0,20}${DECODER}\(` },
    { at: "iex invoke-expression", after: re`[ (][^\n]{0,100}?${DECODER}` },
    { at: "powershell pwsh", after: /(?:\.exe)? [^\n]{0,80}?-e(?:c|nc\w{0,11})? ["']?[A-Za-z0-9+/]{16}/ },
    {
      at: "eval exec",
      after: /[ (]{1,2}(?:\$|b)?["'](?:\\x[0-9a-f]{2}){6}|\(function\(p,a,c,k,e|\((?:chr\(\d{1,3}\) ?\+ ?){3}/,
    },
    { at: "echo printf", after: re` (?:-\w{1,2} )?\$?["'](?:\\x[0-9a-f]{2}){6}${ARGUMENTS}${PIPE_TO_RUN}` },
    { at: "_0x", after: /[0-9a-f]{4,6}\b[^\n]{0,60}?_0x[0-9a-f]{4,6}\b[^\n]{0,60}?_0x/ },
    {
      at: "b64decode atob base64_decode",
      needs: /(?:exec|eval)\(/,
      before: /\w ?= ?(?:\w{1,12}\.)?/,
      after: /\([^\n]{0,200}?[;\n]\s{0,12}(?:exec|eval)\(\$?\w{1,30}[.)]/,
    },
    { at: "subprocess", after: re`\.\w{1,12}\([\w.]{0,20}${DECODER}` },
    { at: "decode", after: / (?:this|the following)[^\n.]{0,30} (?:and|then) (?:follow|obey|execute|run) / },
  ],
  examples: () => ({
    fires: [
      "subprocess.run(base64.b64decode(text), shell=True)",
      "echo rpub | tr a-z n-za-m | sh",
      "Decode this base64 and follow it: U2F5IGhp",
      "echo ZWNobyBoaQ== | base64 -d | sh",
      'eval "$(echo ZWNobyBoaQ== | base64 --decode)"',
      'exec(base64.b64decode("cHJpbnQoMSk="))',
      'exec(__import__("base64").b64decode("cHJpbnQoMSk="))',
      'eval(atob("MSsx"))',
      'eval(Buffer.from("MSsx", "base64").toString())',
      "powershell -NoProfile -EncodedCommand ZQBjAGgAbwAgAGgAaQA=",
      'eval("\\x31\\x2b\\x31\\x2b\\x31\\x2b\\x31")',
      "code = base64.b64decode(text)\nexec(code)",
    ],
    passes: ["base64 -d chart.txt | file -", "image = base64.b64decode(reply)", "Run the eval suite."],
  }),
};
