// The counts of `.cut-*` and `.dye-*` in styles/flags.css.
const CUTS = 13;
const DYES = 10;

/** The classes that draw a skill's signal flag. An id always gets the same one, here and in the browser. */
export function badgeOf(id: string): string {
  let hash = 0x811c9dc5;
  for (const character of id) hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193) >>> 0;
  return `flag cut-${hash % CUTS} dye-${Math.floor(hash / CUTS) % DYES}`;
}
