import type * as zod from 'zod';

export type Zod = typeof zod;

/** One top-level key of the policy: what a file may write there, and how that changes what is in force. */
export interface Section<Written, InForce> {
  /** Takes zod as an argument, so that zod loads only when a policy file has changed. */
  schema(z: Zod): zod.ZodType<Written>;
  defaults: InForce;
  /** Splits what a file says into parts that are trusted one by one, so that a new entry leaves the others in force. */
  parts?(written: NoInfer<Written>): NoInfer<Written>[];
  /** Lays one file over `current`. Unless the file is `trusted`, only what tightens may take effect. */
  apply(current: InForce, written: NoInfer<Written>, trusted: boolean): InForce;
}

export const defineSection = <Written, InForce>(section: Section<Written, InForce>): Section<Written, InForce> =>
  section;

/** Glob matchers backtrack: a handful more stars than this can take seconds on one path. */
const MOST_STARS = 6;

export const glob = (z: Zod) =>
  z
    .string()
    .min(1)
    .refine((pattern) => !pattern.startsWith('!'), 'starts with "!", but a glob cannot take paths out again')
    .refine((pattern) => (pattern.match(/\*+/g) ?? []).length <= MOST_STARS, `has more than ${MOST_STARS} wildcards`);
