import type { IncomingMessage, ServerResponse } from "node:http";
import { lookup } from "mrmime";
import { ContentError, describeError } from "../catalog/base/errors.ts";
import { retry } from "../catalog/base/retry.ts";
import type { LiveCatalog } from "../catalog/live/index.ts";
import type { Catalog } from "../catalog/model/catalog.ts";
import { errorPage } from "./dev-error.ts";
import { type Answer, Preview } from "./preview.ts";

/** Answers requests as a static host would after a build of the newest catalog. `onFailure` hears of each new failure. */
export function previewHandler(live: LiveCatalog, onFailure: (reason: string) => void) {
  let preview: Preview | undefined;
  let lastFailure: string | undefined;

  async function answerFrom(catalog: Catalog, url: string, path: string): Promise<Answer> {
    if (preview?.revision !== catalog.revision || preview.url !== url) preview = new Preview(catalog, url);
    return preview.answer(path.replace(/(^|\/)index\.html$/, "$1")).catch((error: unknown) => {
      // It would remember the failure, which may be a file that was away for a moment.
      preview = undefined;
      throw error;
    });
  }

  function failure(error: unknown): Answer {
    // A file differs from the catalog's when the catalog is behind. Why it is behind has been reported already.
    const isBehind = error instanceof ContentError;
    const reason = isBehind ? (live.stale ?? describeError(error)) : describeError(error);
    if (!isBehind && reason !== lastFailure) onFailure(reason);
    lastFailure = reason;
    return { status: 503, body: errorPage(reason), isPage: true };
  }

  // An editor that saves as one types can outrun a refresh.
  const whileEdited = {
    retries: 3,
    minTimeout: 50,
    when: (error: Error) => error instanceof ContentError && !live.stale,
  };

  return async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const { pathname, search, origin } = new URL(`http://${request.headers.host}${request.url}`);
    const path = pathname.slice(1);
    if (path === "-/revisions") return sendStatus(live, response);

    const answer = await retry(() => live.use((catalog) => answerFrom(catalog, `${origin}/`, path)), whileEdited).catch(
      failure,
    );
    if (answer === "folder") return void response.writeHead(302, { location: `${pathname}/${search}` }).end();
    const type = answer.isPage ? "text/html" : (lookup(path) ?? "application/octet-stream");
    response.writeHead(answer.status, {
      "content-type": type.startsWith("text/") ? `${type}; charset=utf-8` : type,
      "cache-control": path.startsWith("assets/") && answer.status === 200 ? "max-age=31536000, immutable" : "no-store",
      "x-content-type-options": "nosniff",
    });
    response.end(answer.body);
  };
}

/** What browser/reload.ts is told after each refresh of the catalog. */
export interface DevStatus {
  revision: string;
  /** Why the newest edits are not shown. */
  problem: string | undefined;
}

function sendStatus(live: LiveCatalog, response: ServerResponse): void {
  function send(): void {
    const status: DevStatus = { revision: live.current.revision, problem: live.stale };
    response.write(`data: ${JSON.stringify(status)}\n\n`);
  }
  response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-store" });
  response.once("close", live.onRefresh(send));
  send();
}
