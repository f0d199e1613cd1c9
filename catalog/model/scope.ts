import { resolve } from "node:path";
import { toValidName } from "../../schema/names.ts";
import { parsePageUrl } from "../base/forge-url.ts";
import { isUrl, withoutCredentials } from "../base/repository-url.ts";

/** Words that say nothing about whose skills these are. */
const GENERIC = /^(|(agent-|claude-)?skills|claude|agents|manifest-json|site|dist|public|repo|www|\d+)$/;

/** From the location alone, so that adding another source never changes it: `…/acme/skills.git` gives `acme`. */
export function defaultScope(named: string): string {
  const location = parsePageUrl(named)?.location ?? named;
  const address = isUrl(location) ? withoutCredentials(location).replace(/\?.*/, "") : resolve(location);
  const words = address.split(/[/\\:@]/).map((part) => toValidName(part.replace(/\.git$|\.git(hub|lab)\.io$/, "")));
  return words.findLast((word) => !GENERIC.test(word)) ?? "source";
}
