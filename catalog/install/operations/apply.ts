import { join } from "node:path";
import type { LockedSkill } from "../../../schema/lock.ts";
import { installedNameOf } from "../../../schema/names.ts";
import { UserError } from "../../base/errors.ts";
import { someOf } from "../../base/text.ts";
import { agentNamed } from "../../model/agents.ts";
import { planOwnFolder } from "../disk/own-folder.ts";
import { currentPlacesOf, type Place, placesOf } from "../disk/places.ts";
import { planMember } from "../disk/plugin-folder.ts";
import { applyChanges, type Change, type FolderRequest } from "../disk/swap.ts";
import { loadScanner } from "../fetch/fetch-release.ts";
import type { InstallState } from "../lock/install-state.ts";
import { type Success, sharedChanges } from "../outcome.ts";
import { shownPath } from "../target.ts";

/** The state that one skill should end in. */
export interface InstallRequest extends Pick<Success, "mentions"> {
  id: string;
  /** Undefined removes the skill. */
  entry: LockedSkill | undefined;
  /** Without them, folders can go or stay but none is written. */
  files?: FolderRequest["files"];
  /** The id that the lock has for it, when it was renamed. */
  formerId?: string;
  /** The installed release was withdrawn, so an edited copy is set aside: it must neither stay nor be lost. */
  isWithdrawn?: boolean;
  /** It is taken from some of its agents, so the folders to report are those that go. */
  isRemoval?: boolean;
  warnings?: string[];
}

/** Brings one skill's folders and its entry in the lock to the wanted state, or leaves both as they were. */
export async function applyRequest(state: InstallState, request: InstallRequest): Promise<Success> {
  const { target, skills, receipts } = state;
  const { id, entry, files, formerId, isWithdrawn, mentions, warnings = [] } = request;
  const before = skills.get(formerId ?? id);
  const current = currentPlacesOf(state, formerId ?? id, before, !entry || isWithdrawn);
  const places = placesOf(state, id, entry, formerId);
  refuseNamesakes(state, request, places);

  const changes = new Map<Place, Change>();
  for (const top of new Set([...current, ...places].map((place) => place.top))) {
    const [from, to] = [current, places].map((all) => all.find((place) => place.top === top));
    if (to && !files) continue;
    const place = (to ?? from) as Place;
    const edits = isWithdrawn && from ? "set aside" : state.force ? "discard" : undefined;
    const plan = place.top === place.folder ? planOwnFolder : planMember;
    changes.set(place, await plan(state, top, { id, formerId, before: from?.entry, after: to?.entry, files, edits }));
  }
  const isWritten = places.some((place) => changes.get(place)?.write.length);
  const isNewRelease = before && (before.digest !== entry?.digest || sharedChanges(before, entry).length > 0);
  const capabilities =
    files && entry && (isWritten || isNewRelease)
      ? (await loadScanner()).newCapabilities(files, entry, current[0])
      : {};

  warnings.push(...(await applyChanges(state, [...changes.values()])));
  if (state.mutex) {
    for (const { home, name } of current)
      if (!places.some((place) => place.home === home && place.name === name)) receipts.dropEntry(join(home, name));
    for (const { home, name, entry, agents } of places) receipts.saveEntry(join(home, name), { id, entry, agents });
  }
  skills.delete(formerId ?? id);
  if (entry) skills.set(id, entry);

  if (isWritten || !before) warnings.push(...places.flatMap((place) => layoutWarnings(state, place)));
  const isUpdate = before && (isNewRelease || formerId !== undefined || before.installPath !== entry?.installPath);
  const status = !entry ? "removed" : isUpdate ? "updated" : isWritten || !before ? "installed" : "unchanged";
  const gone = current.filter((place) => changes.get(place)?.remove.length);
  const folders = (entry && !request.isRemoval ? places : gone).map(({ folder }) => shownPath(target, folder));
  const losses = [...changes.values()].flatMap((change) => change.losses);
  return { id, status, before, after: entry, formerId, folders, losses, ...capabilities, mentions, warnings };
}

/** Says where an agent cannot read a plugin folder. */
function layoutWarnings({ target }: InstallState, { top, folder, entry, agents }: Place): string[] {
  const shown = shownPath(target, top);
  const lacks = someOf(Object.keys(entry.shared ?? {}));
  return agents.flatMap((name) => {
    const { title, flatFolder, shallowReader = flatFolder && title } = agentNamed(name) ?? {};
    if (top !== folder) return shallowReader ? `${shallowReader} may not find the skills inside ${shown}.` : [];
    if (!entry.installPath || !entry.shared) return [];
    return `${title} does not look inside a plugin folder, so its copy in ${shown} cannot reach ${lacks}.`;
  });
}

/** `billing/deploy` and `vendor/deploy` are both installed as `deploy`. */
function refuseNamesakes(state: InstallState, { id, formerId }: InstallRequest, places: Place[]): void {
  const name = places[0]?.name;
  for (const [other, entry] of state.skills) {
    const isNamesake = installedNameOf(other, entry.installPath !== undefined) === name;
    if (!(isNamesake || entry.installPath?.startsWith(`${name}/`)) || other === id || other === formerId) continue;
    const clashes = (theirs: Place) => (ours: Place) =>
      isNamesake ? ours.home === theirs.home : ours.folder === theirs.top;
    const taken = currentPlacesOf(state, other, entry).find((theirs) => places.some(clashes(theirs)));
    if (!taken) continue;
    throw new UserError(
      `${id} needs the folder ${shownPath(state.target, taken.top)}, which ${other} has.`,
      `Agents know a skill by its name alone: remove ${other} first, or give this one another --dir.`,
    );
  }
}

/** The entry as the lock has it now, unless another run has moved it elsewhere since `digests` were read. */
export function stillLocked({ skills }: InstallState, id: string, ...digests: string[]): LockedSkill {
  const entry = skills.get(id);
  if (entry && digests.includes(entry.digest)) return entry;
  throw new UserError(`${id} was changed by another run in the meantime.`, "Run this again.");
}
