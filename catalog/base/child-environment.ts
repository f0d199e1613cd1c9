const secrets = new Set<string>();

/** From now on, no variable that holds this token is passed to a process that we start. */
export function keepFromChildren(token: string): void {
  secrets.add(token);
}

/** Our own variables are of no use to a child, and several of them can hold a token. */
export function environmentWithoutSecrets(): Record<string, string> {
  const entries = Object.entries(process.env as Record<string, string>);
  return Object.fromEntries(
    entries.filter(([name, value]) => !/^SKILLQUAY_/i.test(name) && !secrets.has(value.trim())),
  );
}

/** For a library that starts a process at once, and cannot be told what environment to give it. */
export function withSecretsHidden<Result>(start: () => Result): Result {
  const kept = environmentWithoutSecrets();
  const hidden = Object.entries(process.env).filter(([name]) => !Object.hasOwn(kept, name));
  for (const [name] of hidden) delete process.env[name];
  try {
    return start();
  } finally {
    Object.assign(process.env, Object.fromEntries(hidden));
  }
}
