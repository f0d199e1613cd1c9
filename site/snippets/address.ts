/** Stands for the address of a site that was built without one. The browser puts the real one in its place. */
export const UNKNOWN_ADDRESS = "https://this-site.invalid/";

/** The same URL, with nothing left in it that a shell, JSON or TOML would need quoted. */
export function shellSafeUrl(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/[^\w%./-]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
}
