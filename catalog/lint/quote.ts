import { oneLine } from "../base/text.ts";
import { withoutSecrets } from "../model/secret-patterns.ts";

const MAX_QUOTED = 80;
const MAX_SEARCHED = 1024;

/** An author's text, fit for a message. Secrets go before it is cut, or half of one would be left. */
export function quote(text: string): string {
  const safe = withoutSecrets(text.slice(0, MAX_SEARCHED)).replace(/[\u{e0000}-\u{e007f}]/gu, "\ufffd");
  return `"${oneLine(safe.length > MAX_QUOTED ? `${safe.slice(0, MAX_QUOTED).toWellFormed()}…` : safe)}"`;
}
