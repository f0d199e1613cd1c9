import { groupBy } from "../base/collections.ts";
import type { Catalog } from "../model/catalog.ts";
import type { CatalogViews, Groups } from "../sources/views.ts";

export type ChangeListener = (after: Catalog, before: Catalog) => void;

/** Each listener hears only of changes to the catalog that its groups see. */
export class ChangeListeners {
  readonly #entries = new Set<{ listener: ChangeListener; groups: Groups }>();

  /** Returns a function that unsubscribes. */
  add(listener: ChangeListener, groups: Groups): () => void {
    const entry = { listener, groups };
    this.#entries.add(entry);
    return () => this.#entries.delete(entry);
  }

  notify(next: CatalogViews, previous: CatalogViews, onError: (error: unknown) => void): void {
    if (next.revision === previous.revision) return;
    // Listeners with the same catalogs go one after another, so that each catalog is built only once.
    const batches = groupBy(
      [...this.#entries],
      ({ groups }) => `${previous.scopesFor(groups)} ${next.scopesFor(groups)}`,
    );
    for (const { listener, groups } of [...batches.values()].flat()) {
      const [after, before] = [next.forGroups(groups), previous.forGroups(groups)];
      try {
        if (after.revision !== before.revision) listener(after, before);
      } catch (error) {
        onError(error);
      }
    }
  }
}
