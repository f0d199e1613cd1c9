// A browser may refuse storage. The site then works, and forgets.

export function recall(key: string): string | undefined {
  try {
    return localStorage.getItem(`skillquay:${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: string, value: string): void {
  try {
    localStorage.setItem(`skillquay:${key}`, value);
  } catch {}
}
