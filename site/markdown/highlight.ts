import hljs from "highlight.js/lib/common";
import dockerfile from "highlight.js/lib/languages/dockerfile";
import latex from "highlight.js/lib/languages/latex";
import powershell from "highlight.js/lib/languages/powershell";
import scala from "highlight.js/lib/languages/scala";
import { escapeMarkup } from "../render/escape.ts";

for (const [name, language] of Object.entries({ dockerfile, latex, powershell, scala }))
  hljs.registerLanguage(name, language);
// To the highlighter, "shell" is a session with prompts. Authors mean a script.
hljs.unregisterLanguage("shell");
hljs.registerAliases("shell", { languageName: "bash" });
hljs.configure({ classPrefix: "t-" });

// The highlighter's time grows much faster than a line's length.
const MAX_LINE = 1000;
const MAX_CODE = 100_000;

/** Code as HTML. `language` is a name or a file extension; an unknown one gives plain text. */
export function highlight(code: string, language: string): string {
  const fits = code.length <= MAX_CODE && code.split("\n").every((line) => line.length <= MAX_LINE);
  if (!fits || !hljs.getLanguage(language)) return escapeMarkup(code);
  return hljs.highlight(code, { language, ignoreIllegals: true }).value;
}
