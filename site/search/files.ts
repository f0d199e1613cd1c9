// The files that help Pagefind, from the site's root.

/** A `Directory`. */
export const DIRECTORY_FILE = "search/directory.json";
/** The `Identity` of each skill. */
export const IDENTITIES_FILE = "search/identities.json";
/** The words that a typo may be corrected to, commonest first. */
export const WORDS_FILE = "search/words.json";
/** The English words that start as this one does. They are no typos. */
export const dictionaryFileOf = (word: string) => `search/english/${word[0]}.json`;

/** Runs in the browser. These files keep their names from build to build, so a cached copy is checked first. */
export async function fetchJson<Value>(path: string, root: URL): Promise<Value> {
  const response = await fetch(new URL(path, root), { cache: "no-cache" });
  if (!response.ok) throw new Error(`${path} could not be fetched.`);
  return response.json();
}
