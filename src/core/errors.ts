/** A failure that the person can mend. Its message says how, and is shown without a stack. */
export class UserError extends Error {}

/** An argument makes no sense, or names nothing. The command line exits with its code for bad usage. */
export class UsageError extends UserError {}

export const notUtf8 = (path: string): UserError => new UserError(`${path}: is not UTF-8 text. Save it as UTF-8.`);

/** Whether an error's message says enough, because the fault is not gatehook's own. */
export const isMendable = (error: unknown): error is Error =>
  error instanceof UserError || (error instanceof Error && 'syscall' in error);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const hasCode = (error: unknown, ...codes: string[]): boolean =>
  error instanceof Error && 'code' in error && codes.includes(String(error.code));
