// Runs in the browser. Pagefind's API, made to report every failure.

export interface Match {
  id: string;
  score: number;
  data(): Promise<{ content: string; meta: { title: string; description?: string; note?: string } }>;
}

export type PagefindSearch = (term: string | null, options?: object) => Promise<Match[]>;

interface Pagefind {
  createInstance(options: object): { search(term: string | null, options?: object): Promise<{ results: Match[] }> };
}

const RANKING = { termSaturation: 2, termSimilarity: 3, metaWeights: { title: 1, description: 0.5, note: 0 } };

let attempts = 0;
let failedFetches = 0;

export async function loadPagefind(root: URL): Promise<PagefindSearch> {
  if (attempts === 0) countFailedFetches();
  // A browser remembers that a module failed to load, so each attempt needs an address of its own.
  const pagefind: Pagefind = await import(`${root.pathname}pagefind/pagefind.js${attempts++ ? `?${attempts}` : ""}`);
  const instance = pagefind.createInstance({ basePath: `${root.pathname}pagefind/`, ranking: RANKING, noWorker: true });
  return async (term, options) => {
    const failedBefore = failedFetches;
    const { results } = await instance.search(term, options);
    if (failedFetches > failedBefore) throw new Error("A part of the search index could not be fetched.");
    return results;
  };
}

/**
 * When a part of its index cannot be fetched, Pagefind answers that nothing matches. The only way to tell is to watch
 * its requests, which is why it does not run in its worker.
 */
function countFailedFetches(): void {
  const fetchAnything = globalThis.fetch;
  globalThis.fetch = async (address, options) => {
    if (!String(address).endsWith(".pf_index")) return fetchAnything(address, options);
    try {
      const response = await fetchAnything(address, options);
      // A host may answer with its login page, or its page for a missing file.
      if (!response.ok || response.headers.get("content-type")?.includes("html")) throw new Error(response.statusText);
      return new Response(await response.arrayBuffer());
    } catch (error) {
      failedFetches++;
      throw error;
    }
  };
}
