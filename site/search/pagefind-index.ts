import * as pagefind from "pagefind";
import { withSecretsHidden } from "../../catalog/base/child-environment.ts";
import { groupBy } from "../../catalog/base/collections.ts";
import { UserError } from "../../catalog/base/errors.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { ENGLISH_WORDS } from "../../catalog/search/english.ts";
import { dictionaryFileOf, WORDS_FILE } from "./files.ts";
import { searchTextOf } from "./records.ts";

const MAX_FRAGMENT_FILES = 500;

/** Pagefind's ready-made interfaces and its worker, which the site does not use. */
const UNUSED = /^pagefind-(\w+-)?(ui|highlight|worker)\./;

export type PagefindFiles = Map<string, Uint8Array>;

/**
 * Hands the catalog to Pagefind, which indexes it in a process of its own. Resolves once all is handed over, so that
 * the caller can work in the meantime.
 */
export async function startIndexing(catalog: Catalog): Promise<{ finished: Promise<PagefindFiles> }> {
  const create = () => pagefind.createIndex({ maxFragments: MAX_FRAGMENT_FILES });
  // When its binary is not installed, the rest of Pagefind's message asks for a bug report.
  const { index, errors } = await withSecretsHidden(create).catch((error) => refuse(error.message.split("\n")[0]));
  if (!index) return refuse(errors.join(" "));
  const { records, vocabulary } = await searchTextOf(catalog);
  const added = records.map((record) => index.addCustomRecord(record));
  const finished = Promise.all([index.getFiles(), ...added])
    .then(([{ files }, ...results]) => {
      const failure = results.flatMap((result) => result.errors)[0];
      if (failure) throw new Error(failure);
      const used = files.filter(({ path }) => !UNUSED.test(path));
      const byPath: PagefindFiles = new Map(
        used.map(({ path, content }) => [`pagefind/${path.replaceAll("\\", "/")}`, content]),
      );
      const english = [...ENGLISH_WORDS].filter((word) => /^[a-z]+$/.test(word));
      for (const [path, words] of [[WORDS_FILE, vocabulary] as const, ...groupBy(english, dictionaryFileOf)]) {
        byPath.set(path, Buffer.from(JSON.stringify(words)));
      }
      return byPath;
    })
    .catch(refuse)
    // Nothing needs to wait for this, and a build may stop Pagefind first.
    .finally(() => void index.deleteIndex().catch(() => {}));
  // The caller hears of a failure when it comes to wait.
  finished.catch(() => {});
  return { finished };
}

export const stopPagefind = pagefind.close;

function refuse(reason: unknown): never {
  throw new UserError(
    `Pagefind could not index the site: ${reason instanceof Error ? reason.message : reason}`,
    "Reinstall Skillquay with its optional dependencies, or build with --no-site.",
  );
}
