import type { Skill } from "../../../schema/manifest.ts";
import type { Catalog } from "../../model/catalog.ts";
import { isCodexSettings } from "../../model/markers.ts";
import { type Refusals, readRefusals } from "./refusals.ts";

/** An id that cannot be an ordinary word: `/tdd` at the start, `$tdd`, "the tdd skill", or one with a hyphen. */
const NAMED = /^\/([\w/-]+)|\$([\w/-]+)|(?<![\w/.-])([\w/-]+)(?=`? skill\b)|(?<![\w/.-])(\w+-[\w-]+)(?![\w/-]|\.\w)/g;

/** The same, as a request to start it: `/ops:deploy` first, `$deploy`, "the deploy skill", or "run wipe-staging". */
const STARTED =
  /^\/([\w/:-]+)|(?<!\w)\$([a-z][\w/:-]*)|(?<![\w/.-])([\w/:-]+)(?=`? [Ss]kill\b)|(?:^|\b(?:[Rr]un|[Uu]se|[Ss]tart|[Ll]oad|[Ii]nvoke) `?)(\/[\w:-]+|\w+-[\w-]+)(?![\w/-]|\.\w)/g;

export interface Names extends Refusals {
  /** In the order of the text. */
  asked: Skill[];
  /** The manual-only skills among them, each of which the user plainly tells the agent to start. */
  started: Skill[];
}

/** The skills that a user's own words ask for or refuse by name. */
export function readNames(text: string, catalog: Catalog): Names {
  const refusals = readRefusals(text, catalog);
  const { rest } = refusals;
  const namesBy = (pattern: RegExp, within: string) =>
    Array.from(within.matchAll(pattern), (groups) => groups.slice(1).join("").toLowerCase());
  const started = namesBy(STARTED, rest)
    .flatMap((name) => catalog.find(name.replace(/^\/|:$/g, "")) ?? [])
    .filter(mayBeManual);
  const named = namesBy(NAMED, rest.toLowerCase()).flatMap((name) => catalog.get(name) ?? []);
  const asked = [...new Set([...started, ...named])];
  return { asked, started, ...refusals };
}

/** An older manifest does not know Codex's spelling. */
const mayBeManual = ({ manualOnly, files }: Skill) => manualOnly || files.some(isCodexSettings);
