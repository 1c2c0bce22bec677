import { messageOf } from '../core/errors.ts';

/** A connection that fails on each of a host's addresses has no message of its own. */
export const causeOf = (error: unknown): string => messageOf(error instanceof AggregateError ? error.errors[0] : error);
