// The counts of `.pattern-*` and `.palette-*` in styles/flags.css.
const PATTERNS = 13;
const PALETTES = 10;

/** The classes that draw a skill's signal flag. An id always gets the same one, here and in the browser. */
export function badgeOf(id: string): string {
  let hash = 0x811c9dc5;
  for (const character of id) hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193) >>> 0;
  return `flag pattern-${hash % PATTERNS} palette-${Math.floor(hash / PATTERNS) % PALETTES}`;
}
