// A browser may refuse storage. The site still works then, but remembers nothing.

export function readSetting(key: string): string | undefined {
  try {
    return localStorage.getItem(`skillquay:${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function writeSetting(key: string, value: string): void {
  try {
    localStorage.setItem(`skillquay:${key}`, value);
  } catch {}
}
