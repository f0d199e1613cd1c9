// The counts of `.pattern-*` and `.palette-*` in styles/flags.css.
const PATTERNS = 13;
const PALETTES = 10;

/** The classes that draw a skill's signal flag. An id always gets the same one, here and in the browser. */
export function badgeOf(id: string): string {
  const hash = hashOf(id);
  return `flag pattern-${hash % PATTERNS} palette-${Math.floor(hash / PATTERNS) % PALETTES}`;
}

/** FNV-1a. The browser's own hashes need https. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (const character of text) hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193) >>> 0;
  return hash;
}
