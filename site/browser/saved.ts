import { ID_PATTERN } from "../../schema/names.ts";
import { all, announce, create, one, root } from "./page.ts";
import { rowOf } from "./rows.ts";
import { rewrite } from "./snippets.ts";
import { readSetting, writeSetting } from "./storage.ts";

/** Catalogs on one host share its storage. */
const KEY = `saved:${root.pathname}`;

export function setUpSaving(): void {
  for (const button of all("[data-save]")) {
    const { save: id = "", description = "" } = button.dataset;
    button.addEventListener("click", () => toggle(id, description));
  }
  addEventListener("storage", show);
  addEventListener("pageshow", show);
  show();
}

/** Descriptions by id. Only ids are let through, since they go into a command. */
function saved(): Map<string, string> {
  try {
    return new Map(
      [...new Map<string, string>(JSON.parse(readSetting(KEY) ?? "[]"))].filter(([id]) => ID_PATTERN.test(id)),
    );
  } catch {
    return new Map();
  }
}

function toggle(id: string, description: string): void {
  const skills = saved();
  if (!skills.delete(id)) skills.set(id, description);
  writeSetting(KEY, JSON.stringify([...skills]));
  announce(`${id} ${saved().has(id) ? "is saved" : "is not saved"}.`);
  show();
}

function show(): void {
  const skills = saved();
  one("nav a[href$='saved/']").dataset.count = String(skills.size || "");
  for (const button of all("[data-save]")) button.ariaPressed = String(skills.has(button.dataset.save ?? ""));
  for (const list of all("#saved")) {
    list.hidden = skills.size === 0;
    one("#none-saved").hidden = !list.hidden;
    one("ul", list).replaceChildren(...[...skills].map(([id, text]) => rowOf(id, text, removeButton(id))));
    rewrite(one("code", list), / install .* --from /g, ` install ${[...skills.keys()].join(" ")} --from `);
  }
}

function removeButton(id: string): HTMLElement {
  function onclick(): void {
    toggle(id, "");
    // The button has gone with its row, and the keyboard's place with it.
    (document.querySelector<HTMLElement>("#saved li button") ?? one("#none-saved a")).focus();
  }
  return create("button", { type: "button", textContent: "Remove", ariaLabel: `Remove ${id}`, onclick });
}
