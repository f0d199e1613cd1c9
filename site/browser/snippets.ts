import { shellSafeUrl, UNKNOWN_ADDRESS } from "../snippets/address.ts";
import { all, create, one, root } from "./page.ts";
import { readSetting, writeSetting } from "./storage.ts";

export function rewrite(code: HTMLElement | null, pattern: string | RegExp, replacement: string): void {
  const text = (code?.textContent ?? "").replaceAll(pattern, () => replacement);
  // With each word and each step of a path in a box of its own, no line breaks at the hyphens of an option.
  const parts = text.split(/(\s+|(?<=\w\/))/);
  code?.replaceChildren(...parts.map((part, index) => (index % 2 ? part : create("span", { textContent: part }))));
}

/** Fills in the site's address, and the visitor's way to install. */
export function setUpSnippets(): void {
  for (const code of all(".snippet code")) rewrite(code, UNKNOWN_ADDRESS, shellSafeUrl(root.href));
  for (const box of all(".install")) {
    rememberMethod(box);
    rememberAgent(box);
  }
}

function rememberMethod(box: HTMLElement): void {
  for (const method of all<HTMLInputElement>("[name=method]", box)) {
    method.checked ||= method.value === readSetting("method");
    method.addEventListener("change", () => writeSetting("method", method.value));
  }
}

function rememberAgent(box: HTMLElement): void {
  const select = one<HTMLSelectElement>("[name=agent]", box);
  function show(): void {
    const installerName = select.selectedOptions[0]?.dataset.skills ?? select.value;
    rewrite(box.querySelector("[data-method=skillquay] code"), /[\w-]+$/g, select.value);
    rewrite(box.querySelector("[data-method=skills] code"), /[\w-]+$/g, installerName);
  }
  for (const option of select.options) option.selected ||= option.value === readSetting("agent");
  select.addEventListener("change", () => {
    writeSetting("agent", select.value);
    show();
  });
  show();
}
