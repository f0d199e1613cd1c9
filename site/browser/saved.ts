import { ID_PATTERN, nameOf } from "../../schema/names.ts";
import { findSaved, type Identity } from "../content/identity.ts";
import { fetchJson, IDENTITIES_FILE } from "../search/files.ts";
import { all, announce, create, one, root } from "./page.ts";
import { rowOf } from "./rows.ts";
import { rewrite } from "./snippets.ts";
import { readSetting, writeSetting } from "./storage.ts";

/** Catalogs on one host share its storage. */
const KEY = `saved:${root.pathname}`;

/** Older sites stored only the first two. */
type Entry = [id: string, description: string, identity?: Omit<Identity, "ids">];

let identities: Promise<Identity[] | undefined> | undefined;

const identityIn = ([id, , rest]: Entry): Identity => ({ ...rest, ids: [id] });
const skillOf = (button: HTMLElement): Identity => JSON.parse(button.dataset.save ?? "");
const isFor = (button: HTMLElement) => (entry: Entry) => Boolean(findSaved(identityIn(entry), [skillOf(button)]));

export function setUpSaving(): void {
  for (const button of all("[data-save]")) button.addEventListener("click", () => toggle(button));
  addEventListener("storage", show);
  addEventListener("pageshow", show);
  show();
}

/** Only valid ids are let through, since they go into a command. */
function saved(): Entry[] {
  try {
    return (JSON.parse(readSetting(KEY) ?? "[]") as Entry[]).filter(([id]) => ID_PATTERN.test(id));
  } catch {
    return [];
  }
}

function toggle(button: HTMLElement): Promise<void> {
  const { ids, ...rest } = skillOf(button);
  const [id = ""] = ids;
  const others = saved().filter((entry) => !isFor(button)(entry));
  const wasSaved = others.length < saved().length;
  return store(id, wasSaved ? others : [...others, [id, button.dataset.description ?? "", rest]]);
}

function store(changedId: string, entries: Entry[]): Promise<void> {
  const before = saved().length;
  writeSetting(KEY, JSON.stringify(entries));
  announce(`${changedId} ${saved().length > before ? "is saved" : "is not saved"}.`);
  return show();
}

async function show(): Promise<void> {
  const entries = saved();
  one("nav a[href$='saved/']").dataset.count = String(entries.length || "");
  for (const button of all("[data-save]")) button.ariaPressed = String(entries.some(isFor(button)));
  const list = document.querySelector<HTMLElement>("#saved");
  if (!list) return;
  one("#none-saved").hidden = entries.length > 0;
  identities ??= fetchJson<Identity[]>(IDENTITIES_FILE, root).catch(() => undefined);
  showList(list, await identities);
}

function showList(list: HTMLElement, skills: Identity[] | undefined): void {
  const idsByFolder = new Map<string, string>();
  const rows = saved().map((entry) => {
    const [savedId, description] = entry;
    const id = skills ? findSaved(identityIn(entry), skills)?.ids[0] : savedId;
    if (id && !idsByFolder.has(nameOf(id))) idsByFolder.set(nameOf(id), id);
    const status = statusOf(savedId, id, id && idsByFolder.get(nameOf(id)));
    const row = rowOf(id ?? savedId, description, removeButton(entry));
    if (status) one("p", row).replaceWith(create("p", { className: "status", textContent: status }));
    // The address now belongs to another skill.
    if (!id && skills?.some(({ ids }) => ids.includes(savedId))) one("a", row).removeAttribute("href");
    return row;
  });
  list.hidden = rows.length === 0;
  one("ul", list).replaceChildren(...rows);
  one("#saved-unchecked").hidden = Boolean(skills);
  one(".install", list).hidden = idsByFolder.size === 0;
  rewrite(one("code", list), / install .* --from /g, ` install ${[...idsByFolder.values()].join(" ")} --from `);
}

/** `installed` is the skill that the command puts in the folder that this one needs. */
function statusOf(savedId: string, id: string | undefined, installed: string | undefined): string {
  if (!id) return "No longer in this catalog, so the command leaves it out.";
  const renamed = id === savedId ? "" : `Renamed from ${savedId}. `;
  const clash = installed === id ? "" : `The command leaves it out, since ${installed} needs the same folder.`;
  return (renamed + clash).trim();
}

function removeButton(entry: Entry): HTMLElement {
  const [id] = entry;
  async function onclick(): Promise<void> {
    const others = saved().filter((other) => JSON.stringify(other) !== JSON.stringify(entry));
    await store(id, others);
    // The button that had the keyboard's focus has gone with its row.
    (document.querySelector<HTMLElement>("#saved li button") ?? one("#none-saved a")).focus();
  }
  return create("button", { type: "button", textContent: "Remove", ariaLabel: `Remove ${id}`, onclick });
}
