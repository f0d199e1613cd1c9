import { announce, create, one } from "./page.ts";

const KEY = "skillquay:renamed";

/** A former address leads on to the same heading of the new page, which then says what the skill was called. */
export function followRename(): void {
  const message = document.querySelector("#renamed");
  try {
    if (message) sessionStorage.setItem(KEY, message.textContent);
    else showNotice(sessionStorage.getItem(KEY));
  } catch {
    // With storage refused, the skill's details still have its former ids.
  }
  if (message) location.replace(one<HTMLAnchorElement>("a", message).href + location.search + location.hash);
}

function showNotice(text: string | null): void {
  if (!text) return;
  sessionStorage.removeItem(KEY);
  const notice = create("p", { className: "notice floating", textContent: text });
  notice.append(create("button", { className: "button", textContent: "Close", onclick: () => notice.remove() }));
  one("main").prepend(notice);
  announce(text);
}
