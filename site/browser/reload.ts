// Loaded only under `dev`.
import type { DevStatus } from "../dev.ts";
import { one, root } from "./page.ts";

const { revision } = one("[data-revision]").dataset;
let events: EventSource | undefined;

function showProblem(reason: string | undefined): void {
  one("#dev-problem").hidden = reason === undefined;
  one("#dev-problem span").textContent = reason ?? "";
}

// A browser allows a host six connections, so only a visible tab holds one.
function follow(): void {
  events?.close();
  if (document.hidden) return;
  events = new EventSource(new URL("-/revisions", root));
  events.addEventListener("message", ({ data }) => {
    const status: DevStatus = JSON.parse(data);
    if (status.revision === revision) showProblem(status.problem);
    else location.reload();
  });
  // The browser keeps trying to connect, so the page follows again when `dev` is back.
  events.addEventListener("error", () => showProblem("skillquay dev has stopped."));
}

document.addEventListener("visibilitychange", follow);
follow();
