// Regenerates the table of word counts that search has built in.
// Usage: npx tsx scripts/package/generate-word-counts.ts FOLDER...   Each folder is one catalog, such as a repository's checkout.
import { writeFileSync } from "node:fs";
import { groupBy } from "../../catalog/base/collections.ts";
import { openCatalog } from "../../catalog/sources/open-catalog.ts";
import { backgroundOf, countWords, type WordCounts } from "./count-words.ts";

const TABLE = new URL("../../catalog/search/background/word-counts.json", import.meta.url);

const folders = process.argv.slice(2);
if (folders.length < 2) throw new Error("Name two or more folders of skills. Each is counted as one catalog.");

const counts: WordCounts[] = [];
for (const location of folders) counts.push(await countWords(await openCatalog([{ location }])));

const background = backgroundOf(counts);
const termsByCount = groupBy([...background.keys()].sort(), (term) => background.get(term));
const table = Object.fromEntries(Array.from(termsByCount, ([count, terms]) => [count, terms.join(" ")]));
writeFileSync(TABLE, `${JSON.stringify(table, null, 2)}\n`);
