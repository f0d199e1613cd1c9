/** A failure that the user can act on: what happened, and what to do next. Shown without a stack trace. */
export class UserError extends Error {
  readonly hint: string | undefined;

  constructor(problem: string, hint?: string, options?: ErrorOptions) {
    super(problem, options);
    this.hint = hint;
  }
}

/** The call itself is wrong. The command line exits 2. */
export class UsageError extends UserError {}

/** A file is missing or differs from its digest: the source has probably moved on since it was opened. */
export class ContentError extends UserError {}

export function describeError(error: unknown): string {
  if (error instanceof UserError && error.hint) return `${error.message} ${error.hint}`;
  return error instanceof Error ? error.message : String(error);
}

/** For a step that may fail, when the reason does not matter. */
export function attempt<Value>(step: () => Value): Value | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

/** The code of a system error, such as ENOENT. */
export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
