import { ID_PATTERN, nameOf } from "../../schema/names.ts";
import type { Directory } from "../search/directory.ts";
import { DIRECTORY_FILE, fetchJson } from "../search/files.ts";
import { all, announce, create, one, root } from "./page.ts";
import { rowOf } from "./rows.ts";
import { rewrite } from "./snippets.ts";
import { readSetting, writeSetting } from "./storage.ts";

/** Catalogs on one host share its storage. */
const KEY = `saved:${root.pathname}`;

let directory: Promise<Directory | undefined> | undefined;

/** The skill's id, then its former ids. It may have been saved under any of them. */
const idsOf = (button: HTMLElement) => (button.dataset.save ?? "").split(" ");

export function setUpSaving(): void {
  for (const button of all("[data-save]")) {
    button.addEventListener("click", () => toggle(idsOf(button), button.dataset.description));
  }
  addEventListener("storage", show);
  addEventListener("pageshow", show);
  show();
}

/** Descriptions by id. Only valid ids are let through, since they go into a command. */
function saved(): Map<string, string> {
  try {
    const stored = new Map<string, string>(JSON.parse(readSetting(KEY) ?? "[]"));
    return new Map([...stored].filter(([id]) => ID_PATTERN.test(id)));
  } catch {
    return new Map();
  }
}

function toggle(ids: string[], description = ""): Promise<void> {
  const [skills, id = ""] = [saved(), ids[0]];
  if (ids.filter((each) => skills.delete(each)).length === 0) skills.set(id, description);
  writeSetting(KEY, JSON.stringify([...skills]));
  announce(`${id} ${saved().has(id) ? "is saved" : "is not saved"}.`);
  return show();
}

async function show(): Promise<void> {
  const skills = saved();
  one("nav a[href$='saved/']").dataset.count = String(skills.size || "");
  for (const button of all("[data-save]")) button.ariaPressed = String(idsOf(button).some((id) => skills.has(id)));
  const list = document.querySelector<HTMLElement>("#saved");
  if (!list) return;
  one("#none-saved").hidden = skills.size > 0;
  directory ??= fetchJson<Directory>(DIRECTORY_FILE, root).catch(() => undefined);
  showList(list, await directory);
}

function showList(list: HTMLElement, directory: Directory | undefined): void {
  const idsByFolder = new Map<string, string>();
  const rows = [...saved()].map(([savedId, description]) => {
    const id = directory ? presentId(savedId, directory) : savedId;
    if (id && !idsByFolder.has(nameOf(id))) idsByFolder.set(nameOf(id), id);
    const status = statusOf(savedId, id, id && idsByFolder.get(nameOf(id)));
    const row = rowOf(id ?? savedId, description, removeButton(savedId));
    if (status) one("p", row).replaceWith(create("p", { className: "status", textContent: status }));
    return row;
  });
  list.hidden = rows.length === 0;
  one("ul", list).replaceChildren(...rows);
  one("#saved-unchecked").hidden = Boolean(directory);
  one(".install", list).hidden = idsByFolder.size === 0;
  rewrite(one("code", list), / install .* --from /g, ` install ${[...idsByFolder.values()].join(" ")} --from `);
}

function presentId(id: string, { ids, formerIds }: Directory): string | undefined {
  return ids.includes(id) ? id : ids[new Map(formerIds).get(id) ?? -1];
}

/** `installed` is the skill that the command puts in the folder that this one needs. */
function statusOf(savedId: string, id: string | undefined, installed: string | undefined): string {
  if (!id) return "No longer in this catalog, so the command leaves it out.";
  const renamed = id === savedId ? "" : `Renamed from ${savedId}. `;
  const clash = installed === id ? "" : `The command leaves it out, since ${installed} needs the same folder.`;
  return (renamed + clash).trim();
}

function removeButton(id: string): HTMLElement {
  async function onclick(): Promise<void> {
    await toggle([id]);
    // The button that had the keyboard's focus has gone with its row.
    (document.querySelector<HTMLElement>("#saved li button") ?? one("#none-saved a")).focus();
  }
  return create("button", { type: "button", textContent: "Remove", ariaLabel: `Remove ${id}`, onclick });
}
