// A manual-only skill loads only as `id#key`, and only a prompt hook or a slash command gives the key out.
// It is computed, not stored, so that a hook's process and every replica agree. It stops a model, not an attacker.
import { digestOf, hexOf } from "../../catalog/base/digest.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

/** It changes each day, so that a key which an agent has noted down stops working. */
const keyOf = (id: string, time: number) => hexOf(digestOf(`asked ${id} ${Math.floor(time / DAY_MS)}`)).slice(0, 8);

/** For a skill that the user has just asked for by name. */
export const withKey = (reference: string, id = reference) => `${reference}#${keyOf(id, Date.now())}`;

export const withoutKey = (typed: string) => typed.replace(/#\w*$/, "");

/** Yesterday's and tomorrow's count too, for a task that runs over midnight and for clocks that differ. */
export function hasKey(typed: string, id: string): boolean {
  return [-DAY_MS, 0, DAY_MS].some((shift) => typed.endsWith(`#${keyOf(id, Date.now() + shift)}`));
}
