import { defineSection } from '../section.ts';

export const handlers = defineSection({ schema: (z) => z.strictObject({}), defaults: {}, apply: (current) => current });

export const checks = defineSection({ schema: (z) => z.strictObject({}), defaults: {}, apply: (current) => current });
